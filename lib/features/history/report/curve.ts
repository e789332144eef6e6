import { type Decimal, type DecimalText, text, ZERO } from "@/lib/core/decimal";
import type { IsoTime } from "@/lib/core/time";
import type { TradeFacts } from "./marked-trades";

const MOST_STRETCHES = 120;

export interface CurvePoint {
  at: IsoTime;
  value: DecimalText;
}

/** The running net. A long history keeps the low, the high and the end of each stretch, so that no peak is smoothed away. */
export function curveOf(trades: readonly TradeFacts[]): CurvePoint[] {
  const stretch = Math.ceil(trades.length / MOST_STRETCHES);
  const points: CurvePoint[] = [];
  let total: Decimal = ZERO;
  for (let start = 0; start < trades.length; start += stretch) {
    const running = trades.slice(start, start + stretch).map(({ closedAt, net }) => {
      total = total.plus(net);
      return { at: closedAt, total };
    });
    const low = running.reduce((least, point) => (point.total.lt(least.total) ? point : least));
    const high = running.reduce((most, point) => (point.total.gt(most.total) ? point : most));
    const kept = running.filter((point) => point === low || point === high || point === running.at(-1));
    points.push(...kept.map((point) => ({ at: point.at, value: text(point.total) })));
  }
  return points;
}
