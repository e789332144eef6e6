"use client";

import { DateTime } from "luxon";
import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";
import { usePreferences } from "@/components/ui/preferences";
import { FilterChip } from "./filter-chip";
import { Closing, MENU_ITEM } from "./menu";

interface Period {
  from: string | null;
  to: string | null;
}

const RECENT_HOURS = { "Last hour": 1, "Last 24 hours": 24, "Last 7 days": 7 * 24, "Last 30 days": 30 * 24 };
const ENDS = [
  ["from", "From"],
  ["to", "Before"],
] as const;

export function TimeFilter({ period, onChange }: { period: Period; onChange(change: Partial<Period>): void }): ReactNode {
  const { zone } = usePreferences();
  function local(time: string, pattern: string): string {
    const moment = DateTime.fromISO(time, { zone: "utc", locale: "en-US" }).setZone(zone);
    return moment.isValid ? moment.toFormat(pattern) : time;
  }
  const words = ENDS.flatMap(([end, label]) =>
    period[end] ? `${label.toLowerCase()} ${local(period[end], "yyyy-MM-dd HH:mm")}` : [],
  );
  return (
    <FilterChip label="Time" value={words.join(", ") || null} onClear={() => onChange({ from: null, to: null })}>
      {Object.entries(RECENT_HOURS).map(([label, hours]) => (
        <Closing key={label}>
          <button
            type="button"
            className={MENU_ITEM}
            onClick={() => onChange({ from: DateTime.utc().minus({ hours }).startOf("minute").toISO(), to: null })}
          >
            {label}
          </button>
        </Closing>
      ))}
      <div className="mt-1 flex flex-col gap-2 border-t p-2">
        {ENDS.map(([end, label]) => (
          <Field key={end} label={`${label} (${zone})`}>
            <Input
              type="datetime-local"
              max="9999-01-01T00:00"
              defaultValue={period[end] ? local(period[end], "yyyy-MM-dd'T'HH:mm") : ""}
              onChange={(event) => onChange({ [end]: DateTime.fromISO(event.target.value, { zone }).toUTC().toISO() })}
            />
          </Field>
        ))}
      </div>
    </FilterChip>
  );
}
