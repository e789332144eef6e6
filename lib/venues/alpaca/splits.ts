import { z } from "zod";
import { type Decimal, type DecimalText, dec, max, min, sum, text } from "@/lib/core/decimal";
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
  activity_sub_type?: string | null;
}

const DAYS_AROUND = 5;
const announced = z
  .array(z.object({ symbol: z.string(), new_rate: amount, old_rate: amount, ex_date: z.string().nullish() }))
  .nullish();
const actionsSchema = z.object({ corporate_actions: z.object({ forward_splits: announced, reverse_splits: announced }) });

const dateOf = (time: IsoTime): string => time.slice(0, 10);

/**
 * Shares taken out and put back give the ratio, once it is known which were which: a short's old shares leave with a plus sign.
 * The sub-type tells, or else the position, before or after the split.
 */
export function ratioOfLines(
  lines: readonly { qty?: DecimalText | null; activity_sub_type?: string | null }[],
  held: { before: Decimal } | { after: Decimal },
): DecimalText | null {
  const changes = lines.map(({ qty }) => dec(qty ?? 0));
  const added = sum(changes.filter((qty) => qty.gt(0)));
  const removed = sum(changes.filter((qty) => qty.lt(0))).abs();
  if (added.eq(0) || removed.eq(0)) return null;
  const [more, fewer] = [max(added, removed), min(added, removed)];
  if (lines.some((line) => line.activity_sub_type === "FSPLIT")) return text(more.div(fewer));
  if (lines.some((line) => line.activity_sub_type === "RSPLIT")) return text(fewer.div(more));
  const [isLong, isShort] =
    "before" in held ? [held.before.gt(0), held.before.lt(0)] : [held.after.eq(added), held.after.eq(removed.neg())];
  if (isLong) return text(added.div(removed));
  return isShort ? text(removed.div(added)) : null;
}

/** The symbol's splits within some days of this one. */
export async function announcedSplits(api: Api, symbol: string, day: IsoTime): Promise<NonNullable<z.output<typeof announced>>> {
  const { corporate_actions: actions } = await api.getData("/v1/corporate-actions", actionsSchema, {
    symbols: symbol,
    types: "forward_split,reverse_split",
    start: dateOf(plusDays(day, -DAYS_AROUND)),
    end: dateOf(plusDays(day, DAYS_AROUND)),
  });
  return [...(actions.forward_splits ?? []), ...(actions.reverse_splits ?? [])].filter((each) => each.symbol === symbol);
}

async function announcedRatio(api: Api, { symbol, day }: SplitLine): Promise<DecimalText | null> {
  const split = (await announcedSplits(api, symbol, day)).at(-1);
  return split && dec(split.old_rate).gt(0) ? text(dec(split.new_rate).div(split.old_rate)) : null;
}

/** Less than this part of a share is Alpaca's rounding of a fraction that it keeps. */
const KEPT_FRACTION = "0.000001";

/** Where a part of a share was paid out or rounded up, the lines give a ratio that would misprice the cost and the stop. */
function wasRounded(lines: readonly SplitLine[], shown: DecimalText, announced: DecimalText): boolean {
  const sizes = lines.map(({ qty }) => dec(qty).abs());
  const before = sizes.reduce(dec(shown).lt(1) ? max : min);
  const shares = before.times(dec(shown).minus(announced)).abs();
  return shares.gt(KEPT_FRACTION) && shares.lt(1);
}

async function ratioOf(api: Api, line: SplitLine, lines: readonly SplitLine[], held: Decimal): Promise<DecimalText | null> {
  const shown = ratioOfLines(lines, { after: held });
  // Market data that is down or not paid for must not hold up the fills.
  const announced = await announcedRatio(api, line).catch(() => null);
  return shown === null || (announced !== null && wasRounded(lines, shown, announced)) ? announced : shown;
}

/** A split whose ratio cannot be found is left out, and shows as a difference that an operator can explain. */
export async function splitsOf(
  api: Api,
  lines: readonly SplitLine[],
  ratios: Map<string, DecimalText>,
  positions: Record<string, DecimalText> = {},
): Promise<Split[]> {
  const idOf = ({ symbol, day }: SplitLine): string => `split-${symbol}-${dateOf(day)}`;
  const splits: Split[] = [];
  for (const [id, line] of new Map(lines.map((each) => [idOf(each), each]))) {
    const own = lines.filter((each) => idOf(each) === id);
    const ratio = ratios.get(id) ?? (await ratioOf(api, line, own, dec(positions[line.symbol] ?? 0)));
    if (ratio === null) continue;
    ratios.set(id, ratio);
    const sizes = own.map(({ qty }) => dec(qty).abs());
    const sharesAfter = sizes.length === 2 && { sharesAfter: text(sizes.reduce(dec(ratio).gt(1) ? max : min)) };
    splits.push({ kind: "split", id, at: line.at, symbol: line.symbol, ratio, ...sharesAfter });
  }
  return splits;
}
