"use client";

import { DateTime } from "luxon";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import type { Period } from "./ranges";

const ENDS = [
  ["from", "From"],
  ["to", "Before"],
] as const;

function typedAs(time: string | null, zone: string): string {
  const local = DateTime.fromISO(time ?? "", { zone: "utc", locale: "en-US" }).setZone(zone);
  return local.isValid ? local.toFormat("yyyy-MM-dd'T'HH:mm") : "";
}

/** Key it by the period and the zone, so that it starts again when either changes. */
export function PeriodForm({
  period,
  zone,
  onChange,
}: {
  period: Period;
  zone: string;
  onChange(period: Period): void;
}): ReactNode {
  const shown = { from: typedAs(period.from, zone), to: typedAs(period.to, zone) };
  const [typed, setTyped] = useState(shown);
  // When the clocks go back, one local time is two moments, so an end that was left alone is not worked out again.
  const momentOf = (end: keyof Period): string | null =>
    typed[end] !== "" && typed[end] === shown[end] ? period[end] : DateTime.fromISO(typed[end], { zone }).toUTC().toISO();
  return (
    <form
      aria-label="Period"
      className="flex flex-wrap items-center gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        onChange({ from: momentOf("from"), to: momentOf("to") });
      }}
    >
      {ENDS.map(([end, label]) => (
        // biome-ignore lint/a11y/noLabelWithoutControl: the control is the Input
        <label key={end} className="flex items-center gap-1.5">
          <span className="text-muted max-sm:w-11">{label}</span>
          <Input
            type="datetime-local"
            max="9999-01-01T00:00"
            value={typed[end]}
            onChange={(event) => setTyped({ ...typed, [end]: event.target.value })}
          />
        </label>
      ))}
      <Button type="submit">Show</Button>
      <span className="text-muted text-xs">{zone}</span>
    </form>
  );
}
