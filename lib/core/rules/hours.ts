import { DateTime } from "luxon";
import { z } from "zod";
import { type IsoTime, msOf } from "../time";
import { cutoffOf } from "../world/world";
import { finding, type KeyDefinitions, ONLY_REDUCE, type Rules, reason } from "./rule";

// Windows are read off the wall clock of the mandate's zone, so they follow daylight saving.

export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
export type Weekday = (typeof WEEKDAYS)[number];
export const MAX_WINDOWS = 50;

export interface TradingWindow {
  days: Weekday[];
  /** `HH:MM`, so that text order is time order. */
  from: string;
  to: string;
}

const timeOfDay = (pattern: RegExp, latest: string): z.ZodType<string, string> => {
  const message = `expected a time from "00:00" to "${latest}", such as "09:30"`;
  return z
    .string(message)
    .regex(pattern, message)
    .overwrite((time) => time.padStart(5, "0"));
};

const windowSchema = z
  .strictObject({
    days: z
      .array(z.enum(WEEKDAYS), "expected a list of days, such as [mon, tue]")
      .min(1, "needs at least one day")
      .overwrite((days) => (days.every((day) => WEEKDAYS.includes(day)) ? WEEKDAYS.filter((day) => days.includes(day)) : days)),
    from: timeOfDay(/^([01]?\d|2[0-3]):[0-5]\d$/, "23:59"),
    to: timeOfDay(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/, "24:00"),
  })
  .refine(({ from, to }) => from !== to, {
    path: ["to"],
    error: 'is the same as from. A whole day runs from "00:00" to "24:00"',
    when: ({ issues }) => issues.length === 0,
  });

export const HOURS_KEYS = {
  tradingHours: {
    schema: z
      .array(windowSchema, 'expected a list of windows, such as [{days: [mon, tue], from: "09:30", to: "16:00"}]')
      .min(1, "needs at least one window. Leave it out to allow entries at any time")
      .max(MAX_WINDOWS, `may list at most ${MAX_WINDOWS} windows`)
      .optional(),
    kind: "hours",
    group: "Scope",
    label: "Trading hours",
    help: "When entries may be sent, in the mandate's time zone. A window includes its start and not its end. An end before the start is on the next day.",
    example: () => '[{days: [mon, tue, wed, thu, fri], from: "09:30", to: "16:00"}]',
    otherWords: "session window time",
  },
} satisfies KeyDefinitions;

interface WallTime {
  day: Weekday;
  dayBefore: Weekday;
  time: string;
}

/** A snapshot asks once for each symbol and side, and looking up a zone is slow. */
let latest: { key: string; wall: WallTime } | undefined;

export function wallTimeOf(at: IsoTime, zone: string): WallTime {
  const key = `${at} ${zone}`;
  if (latest?.key === key) return latest.wall;
  const { weekday, hour, minute } = DateTime.fromMillis(msOf(at), { zone });
  const time = [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
  latest = { key, wall: { day: WEEKDAYS.at(weekday - 1) as Weekday, dayBefore: WEEKDAYS.at(weekday - 2) as Weekday, time } };
  return latest.wall;
}

function covers({ days, from, to }: TradingWindow, { day, dayBefore, time }: WallTime): boolean {
  if (from < to) return days.includes(day) && from <= time && time < to;
  return (days.includes(day) && from <= time) || (days.includes(dayBefore) && time < to);
}

export function isOutsideHours(mandate: { tradingHours?: TradingWindow[]; timezone: string }, at: IsoTime): boolean {
  return mandate.tradingHours?.every((window) => !covers(window, wallTimeOf(at, mandate.timezone))) ?? false;
}

/** Such as `mon–fri 09:30 to 16:00`. */
export function describeWindow({ days, from, to }: TradingWindow): string {
  const [first = "mon"] = days;
  const isRun = days.length > 2 && days.every((day, index) => WEEKDAYS[WEEKDAYS.indexOf(first) + index] === day);
  return `${isRun ? `${first}–${days.at(-1)}` : days.join(", ")} ${from} to ${to}`;
}

export const HOURS_RULES = {
  outside_hours: {
    ...reason("mandate", "text", "Trading hours", "it was outside the mandate's trading hours"),
    advice: `Wait until a window of tradingHours begins, then take a new snapshot. ${ONLY_REDUCE}`,
    since: 2,
    keys: ["tradingHours"],
    needs: ["timesOfDay"],
    entry({ now, mandate }) {
      if (!mandate.tradingHours) return null;
      const { day, time } = wallTimeOf(cutoffOf(now), mandate.timezone);
      const windows = mandate.tradingHours.map(describeWindow).join("; ");
      return finding(!isOutsideHours(mandate, cutoffOf(now)), `${day} ${time}`, windows);
    },
    withholds: ({ world, mandate }) => isOutsideHours(mandate, cutoffOf(world)),
  },
} satisfies Rules;
