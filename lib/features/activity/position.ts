import { z } from "zod";
import { type IsoTime, iso, msOf } from "@/lib/core/time";

/** A place in time order. `key` orders what has the same time, and no two rows of a list share one. */
export interface Position {
  at: IsoTime;
  key: number;
}

/** Oldest first. */
export const byPosition = (a: Position, b: Position): number => (a.at === b.at ? a.key - b.key : a.at < b.at ? -1 : 1);

/** Before every row of this time. */
export const startOfMoment = (at: IsoTime): Position => ({ at, key: Number.MIN_SAFE_INTEGER });

/** `from` is inside it, and `to` is not. */
export interface Span {
  from: Position;
  to: Position;
}

/** Every ISO time sorts between these. */
export const ALL_TIME: Span = { from: startOfMoment(""), to: startOfMoment("~") };

export function overlapOf(a: Span, b: Span): Span | null {
  const from = byPosition(a.from, b.from) > 0 ? a.from : b.from;
  const to = byPosition(a.to, b.to) < 0 ? a.to : b.to;
  return byPosition(from, to) < 0 ? { from, to } : null;
}

/** The same times, in spans that do not overlap. */
export function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const { from, to } of spans.toSorted((a, b) => byPosition(a.from, b.from))) {
    const last = result.at(-1);
    if (!last || byPosition(last.to, from) < 0) result.push({ from, to });
    else if (byPosition(last.to, to) < 0) last.to = to;
  }
  return result;
}

export const cursorSchema = z
  .string()
  .regex(/^-?\d{1,15}_-?\d{1,15}$/, "expected the nextCursor of an earlier page")
  .describe("The `nextCursor` of the page before.");

const cursorOf = ({ at, key }: Position): string => `${msOf(at)}_${key}`;

/** What a list that runs newest first has yet to give. */
export function spanLeft({ from, to, cursor }: { from?: IsoTime; to?: IsoTime; cursor?: string }): Span {
  const end = to === undefined ? ALL_TIME.to : startOfMoment(to);
  const [ms, key] = cursor?.split("_").map(Number) ?? [];
  const reached = ms === undefined || key === undefined ? end : { at: iso(ms), key };
  return { from: startOfMoment(from ?? ""), to: byPosition(reached, end) < 0 ? reached : end };
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** The newest `limit`. Give it one more than that from each source, so that it can tell whether a page follows. */
export function pageOf<Found extends Position>(found: readonly Found[], limit: number): Page<Found> {
  const items = found.toSorted((a, b) => byPosition(b, a)).slice(0, limit);
  const last = items.at(-1);
  return { items, nextCursor: last && found.length > limit ? cursorOf(last) : null };
}
