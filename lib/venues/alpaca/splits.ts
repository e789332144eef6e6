import { z } from "zod";
import { type DecimalText, dec, sum, text } from "@/lib/core/decimal";
import { type IsoTime, plusDays } from "@/lib/core/time";
import type { Split } from "@/lib/core/venue-read";
import type { Api } from "./http";
import { amount } from "./wire";

/** One line of a split in the account's activity. */
export interface SplitLine {
  symbol: string;
  day: IsoTime;
  at: IsoTime;
  qty: DecimalText;
}

const DAYS_AROUND = 5;
const announced = z.array(z.object({ symbol: z.string(), new_rate: amount, old_rate: amount })).nullish();
const actionsSchema = z.object({ corporate_actions: z.object({ forward_splits: announced, reverse_splits: announced }) });

const dateOf = (time: IsoTime): string => time.slice(0, 10);

/** Shares taken out and put back give the ratio. A line with only the net change does not, so the announcement is asked. */
async function ratioOf(api: Api, { symbol, day }: SplitLine, lines: readonly SplitLine[]): Promise<DecimalText | null> {
  const added = sum(lines.map(({ qty }) => qty).filter((qty) => dec(qty).gt(0)));
  const removed = sum(lines.map(({ qty }) => qty).filter((qty) => dec(qty).lt(0))).abs();
  if (added.gt(0) && removed.gt(0)) return text(added.div(removed));
  const { corporate_actions: actions } = await api.getData("/v1/corporate-actions", actionsSchema, {
    symbols: symbol,
    types: "forward_split,reverse_split",
    start: dateOf(plusDays(day, -DAYS_AROUND)),
    end: dateOf(plusDays(day, DAYS_AROUND)),
  });
  const split = [...(actions.forward_splits ?? []), ...(actions.reverse_splits ?? [])].findLast((each) => each.symbol === symbol);
  return split && dec(split.old_rate).gt(0) ? text(dec(split.new_rate).div(split.old_rate)) : null;
}

/** A split whose ratio cannot be found is left out, and shows as a difference that an operator can explain. */
export async function splitsOf(api: Api, lines: readonly SplitLine[], ratios: Map<string, DecimalText>): Promise<Split[]> {
  const idOf = ({ symbol, day }: SplitLine): string => `split-${symbol}-${dateOf(day)}`;
  const splits: Split[] = [];
  for (const [id, line] of new Map(lines.map((each) => [idOf(each), each]))) {
    const own = lines.filter((each) => idOf(each) === id);
    // Market data that is down or not paid for must not hold up the fills.
    const ratio = ratios.get(id) ?? (await ratioOf(api, line, own).catch(() => null));
    if (ratio === null) continue;
    ratios.set(id, ratio);
    splits.push({ kind: "split", id, at: line.at, symbol: line.symbol, ratio });
  }
  return splits;
}
