import { DateTime } from "luxon";
import type { ReactNode } from "react";
import type { XAxisProps } from "recharts";
import type { Tone } from "@/components/ui/tone";
import { DAY_MS, SECOND_MS } from "@/lib/core/time";

export const TONE_COLOURS: Record<Tone, string> = {
  neutral: "var(--line-strong)",
  good: "var(--good)",
  info: "var(--info)",
  warn: "var(--warn)",
  bad: "var(--bad)",
  doubt: "var(--doubt)",
};

export const AXIS = { tick: { fill: "var(--muted)", fontSize: 11 }, tickLine: false, axisLine: false } as const;
export const MARGIN = { top: 8, right: 8, bottom: 0, left: 0 };

/** An axis label: the clock where ticks are less than a day apart, and the date at midnight or where they are further. */
export function tickLabel(ms: number, zone: string, stepMs: number): string {
  const local = DateTime.fromMillis(ms, { zone, locale: "en-US" });
  return local.toFormat(stepMs >= DAY_MS || (local.hour === 0 && local.minute === 0) ? "LLL d" : "HH:mm");
}

const TICKS = 5;
const YEAR_MS = 365 * DAY_MS;

/** The X axis of points that are in order of time. */
export function timeAxis(data: readonly { ms: number }[], zone: string): XAxisProps {
  const stepMs = ((data.at(-1)?.ms ?? 0) - (data[0]?.ms ?? 0)) / TICKS;
  // Over a few days, the clock alone does not say which day a tick is.
  const needsDayAndClock = stepMs < DAY_MS && stepMs * TICKS > DAY_MS;
  const tickFormatter = (ms: number): string => {
    const local = DateTime.fromMillis(ms, { zone, locale: "en-US" });
    if (stepMs * TICKS > YEAR_MS) return local.toFormat("LLL yyyy");
    if (stepMs < 60 * SECOND_MS) return local.toFormat("HH:mm:ss");
    return needsDayAndClock ? local.toFormat("LLL d, HH:mm") : tickLabel(ms, zone, stepMs);
  };
  return {
    ...AXIS,
    dataKey: "ms",
    type: "number",
    domain: ["dataMin", "dataMax"],
    tickCount: TICKS,
    minTickGap: 32,
    tickFormatter,
  };
}

export function ChartTip({ heading, children }: { heading: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-1 rounded-md border border-line-strong bg-raised px-2.5 py-2 text-xs tabular-nums shadow-md">
      <span className="text-muted">{heading}</span>
      {children}
    </div>
  );
}

export function Swatch({ colour }: { colour: string }): ReactNode {
  return <span aria-hidden="true" className="inline-block size-2 shrink-0 rounded-xs" style={{ background: colour }} />;
}

export function Legend({ entries }: { entries: { name: string; colour: string }[] }): ReactNode {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
      {entries.map(({ name, colour }) => (
        <li key={name} className="flex items-center gap-1.5">
          <Swatch colour={colour} />
          {name}
        </li>
      ))}
    </ul>
  );
}
