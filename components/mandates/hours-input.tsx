import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { MAX_WINDOWS, WEEKDAYS } from "@/lib/core/rules/hours";
import { isRecord, type RowsProps, textOf } from "./draft";

const newWindow = (): object => ({ days: WEEKDAYS.slice(0, 5), from: "09:30", to: "16:00" });
const ENDS = { from: "From", to: "To" } as const;

interface WindowProps {
  name: string;
  window: Record<string, unknown>;
  isFaulty(field: string): boolean;
  onChange(window: object): void;
  onRemove(): void;
}

function WindowRow({ name, window, isFaulty, onChange, onRemove }: WindowProps): ReactNode {
  const days: unknown[] = Array.isArray(window.days) ? window.days : [];
  const toggle = (day: string): void =>
    onChange({ ...window, days: WEEKDAYS.filter((each) => days.includes(each) !== (each === day)) });
  const endsNextDay =
    !isFaulty("from") && !isFaulty("to") && textOf(window.to).padStart(5, "0") < textOf(window.from).padStart(5, "0");
  return (
    <fieldset aria-label={name} className="flex min-w-0 flex-wrap items-end gap-x-3 gap-y-2 rounded-md border p-2">
      <div className="grid grow grid-cols-7 gap-1">
        {WEEKDAYS.map((day) => (
          <Button
            key={day}
            variant={days.includes(day) ? "primary" : "secondary"}
            aria-pressed={days.includes(day)}
            className="px-0!"
            onClick={() => toggle(day)}
          >
            {wordsOf(day)}
          </Button>
        ))}
      </div>
      <div className="flex items-end gap-2 max-sm:w-full">
        {(["from", "to"] as const).map((end) => (
          <Field key={end} label={end === "to" && endsNextDay ? "To (next day)" : ENDS[end]} className="w-24 max-sm:grow">
            <Input
              autoComplete="off"
              placeholder="HH:MM"
              aria-invalid={isFaulty(end)}
              value={textOf(window[end])}
              onChange={(event) => onChange({ ...window, [end]: event.target.value.trim() })}
            />
          </Field>
        ))}
        <Button size="icon" variant="ghost" aria-label={`Remove ${name.toLowerCase()}`} onClick={onRemove}>
          <X />
        </Button>
      </div>
    </fieldset>
  );
}

export function HoursInput({ values: { tradingHours, timezone = "UTC" }, isFaulty, onChange }: RowsProps): ReactNode {
  const windows: unknown[] = Array.isArray(tradingHours) ? tradingHours : [];
  const rows = windows.slice(0, MAX_WINDOWS).map((window, index) => ({ window, index, name: `Window ${index + 1}` }));
  return (
    <>
      {rows.map(({ window, index, name }) => (
        <WindowRow
          key={name}
          name={name}
          window={isRecord(window) ? window : {}}
          isFaulty={(field) => isFaulty(index, field)}
          onChange={(next) => onChange(windows.with(index, next))}
          onRemove={() => onChange(windows.length > 1 ? windows.toSpliced(index, 1) : undefined)}
        />
      ))}
      <div className="flex flex-wrap items-center gap-2">
        <Button size="sm" disabled={windows.length >= MAX_WINDOWS} onClick={() => onChange([...windows, newWindow()])}>
          <Plus /> Add a window
        </Button>
        <span className="wrap-anywhere text-muted">
          {windows.length > 0 ? `Times are in ${textOf(timezone)}.` : "Entries may be sent at any time."}
        </span>
      </div>
    </>
  );
}
