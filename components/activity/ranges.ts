import type { DateTime } from "luxon";

export interface Period {
  from: string | null;
  to: string | null;
}

const between = (from: DateTime, to: DateTime): Period => ({ from: from.toUTC().toISO(), to: to.toUTC().toISO() });

function lastHours(now: DateTime, hours: number): Period {
  const end = now.plus({ minutes: 1 }).startOf("minute");
  return between(end.minus({ hours }), end);
}

const days = (now: DateTime, first: number, count: number): Period =>
  between(now.plus({ days: first }).startOf("day"), now.plus({ days: first + count }).startOf("day"));

/** Each fixes both of its ends, so that the address shows the same thing later. `now` is in the viewer's zone. */
export const QUICK_RANGES: Record<string, (now: DateTime) => Period> = {
  "Last hour": (now) => lastHours(now, 1),
  Today: (now) => days(now, 0, 1),
  Yesterday: (now) => days(now, -1, 1),
  "7 days": (now) => days(now, -6, 7),
  "30 days": (now) => days(now, -29, 30),
  "All time": () => ({ from: null, to: null }),
};
