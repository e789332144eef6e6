import { type IsoTime, iso } from "@/lib/core/time";

/** `from` is inside it, and `to` is not. */
export interface Span {
  from: IsoTime;
  to: IsoTime;
}

/** Every ISO time sorts before it. */
export const NO_END = "~";

export const earliestOf = (...times: IsoTime[]): IsoTime => times.sort()[0] ?? NO_END;
export const latestOf = (...times: IsoTime[]): IsoTime => times.sort().at(-1) ?? "";

export function overlapOf(a: Span, b: Span): Span | null {
  const [from, to] = [latestOf(a.from, b.from), earliestOf(a.to, b.to)];
  return from < to ? { from, to } : null;
}

/** Up to and including this moment, if the period has not ended. */
export const spanSoFar = ({ from, to }: Span, nowMs: number): Span => ({ from, to: earliestOf(to, iso(nowMs + 1)) });
