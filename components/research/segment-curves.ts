import type { EquityPoint } from "@/lib/features/research/backtest/backtest";
import type { EvolutionResult, SegmentName } from "@/lib/features/research/evolution/types";
import type { Curve } from "./equity-curves";

export const SEGMENTS: { key: SegmentName; name: string; colour: string }[] = [
  { key: "inSample", name: "In sample", colour: "var(--muted)" },
  { key: "outOfSample", name: "Out of sample", colour: "var(--accent)" },
  { key: "holdout", name: "Holdout", colour: "var(--ink)" },
];

/** One curve cut into pieces. Each piece begins where the one before it ended. */
export function cutCurve(equity: EquityPoint[], pieces: { name: string; colour: string; toMs: number }[]): Curve[] {
  let start = 0;
  return pieces.flatMap(({ name, colour, toMs }) => {
    const end = equity.findLastIndex(({ timeMs }) => timeMs <= toMs);
    if (end <= start) return [];
    const points = equity.slice(start, end + 1).map((point) => ({ x: point.timeMs, gain: point.equity - 1 }));
    start = end;
    return [{ name, colour, points }];
  });
}

export function segmentCurves(equity: EquityPoint[], segments: EvolutionResult["segments"]): Curve[] {
  const pieces = SEGMENTS.map(({ key, name, colour }) => ({ name, colour, toMs: segments[key].toMs }));
  return cutCurve(equity, pieces);
}
