import { DateTime } from "luxon";

/** UTC, as `Date.toISOString` spells it, so that text order is time order. */
export type IsoTime = string;

export interface Clock {
  nowMs(): number;
}

/** A clock that moves only when told to: for scenarios, replay and tests. */
export interface VirtualClock extends Clock {
  advanceMs(ms: number): void;
  setMs(ms: number): void;
}

export function virtualClock(startMs: number): VirtualClock {
  let nowMs = startMs;
  return {
    nowMs: () => nowMs,
    advanceMs: (ms) => {
      nowMs += ms;
    },
    setMs: (ms) => {
      nowMs = ms;
    },
  };
}

export const SECOND_MS = 1000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

export const iso = (ms: number): IsoTime => new Date(ms).toISOString();
export const msOf = (time: IsoTime): number => Date.parse(time);
export const secondsBetween = (from: IsoTime, to: IsoTime): number => (msOf(to) - msOf(from)) / SECOND_MS;
export const plusSeconds = (time: IsoTime, seconds: number): IsoTime => iso(msOf(time) + Math.round(seconds * SECOND_MS));
export const plusDays = (time: IsoTime, days: number): IsoTime => iso(msOf(time) + Math.round(days * DAY_MS));

/** Two clocks that are both right can differ by this much. */
export const CLOCK_SKEW_SECONDS = 5;
export const isAhead = (time: IsoTime, now: IsoTime): boolean => time > now && secondsBetween(now, time) > CLOCK_SKEW_SECONDS;

export function nextDayStart(time: IsoTime, zone: string): IsoTime {
  return iso(DateTime.fromMillis(msOf(time), { zone }).plus({ days: 1 }).startOf("day").toMillis());
}

export const dayStartOf = (time: IsoTime, zone: string): IsoTime =>
  iso(DateTime.fromMillis(msOf(time), { zone }).startOf("day").toMillis());

/** For waits and windows. A moment far in the future was noted by a clock that has been set back since, and holds nothing up. */
export const isRecent = (thenMs: number, nowMs: number, withinMs: number): boolean => Math.abs(nowMs - thenMs) < withinMs;
