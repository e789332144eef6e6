import { z } from "zod";
import { type Decimal, decimalSchema, sum, text, ZERO } from "@/lib/core/decimal";
import { type HistoryFill, type HistorySplit, sortedBy } from "@/lib/core/history/history";
import { symbolSchema } from "@/lib/core/names";
import { daySchema } from "./history-days";
import { ratioOfLines } from "./splits";

export const splitSchema = z.object({
  id: z.string(),
  symbol: z.string().trim().toUpperCase().pipe(symbolSchema),
  date: daySchema,
  qty: decimalSchema.nullish(),
  activity_sub_type: z.string().nullish(),
});
export type AlpacaSplitLine = z.output<typeof splitSchema>;

function heldAt(symbol: string, at: string, fills: readonly HistoryFill[], splits: readonly HistorySplit[]): Decimal {
  const earlier = [...splits, ...fills].filter((item) => item.symbol === symbol && item.at < at);
  return sortedBy(earlier, (item) => item.at).reduce((held, item) => {
    if ("ratio" in item) return held.times(item.ratio);
    return item.side === "buy" ? held.plus(item.qty) : held.minus(item.qty);
  }, ZERO);
}

/** Shares taken out and put back give the ratio. A line with only the net change needs the position that it changed. */
export function inferSplits(
  lines: readonly AlpacaSplitLine[],
  fills: readonly HistoryFill[],
): { splits: HistorySplit[]; gaps: string[] } {
  // The gate gives a split the same id.
  const idOf = ({ symbol, date }: AlpacaSplitLine): string => `split-${symbol}-${date}`;
  const splits: HistorySplit[] = [];
  const gaps: string[] = [];
  for (const [id, { symbol, date }] of new Map(sortedBy(lines, (line) => line.date).map((line) => [idOf(line), line]))) {
    const at = `${date}T00:00:00.000Z`;
    const own = lines.filter((line) => idOf(line) === id);
    const held = heldAt(symbol, at, fills, splits);
    const change = sum(own.map(({ qty }) => qty ?? 0));
    const ratio = ratioOfLines(own, { before: held });
    if (ratio !== null) {
      splits.push({ id, at, symbol, ratio });
    } else if (!change.eq(0) && held.plus(change).times(held).gt(0)) {
      splits.push({ id, at, symbol, ratio: text(held.plus(change).div(held)) });
      gaps.push(
        `The split of ${symbol} on ${date} states no ratio. It was worked out from the ${text(held)} shares that these fills leave.`,
      );
    } else {
      gaps.push(`The split of ${symbol} on ${date} states no ratio, and was not applied.`);
    }
  }
  return { splits, gaps };
}
