import { signOf } from "@/lib/core/action";
import { type DecimalText, dec, text, ZERO } from "@/lib/core/decimal";
import type { HistoryFill } from "@/lib/core/history/history";

/** Stated profits are rounded to the cent, and may have been converted from another currency. */
const TRUSTED_DIGITS = 3;
const FLAT = { position: ZERO, moved: ZERO, profit: ZERO };

/** A venue that states positions counts in the asset itself. */
const isInLots = ({ realized, multiplier, startPosition }: HistoryFill): boolean =>
  realized !== undefined && multiplier === undefined && startPosition === undefined;

/**
 * For each symbol traded in lots, the money that one lot makes on a move of 1 in its price: the stated profit of
 * its flat-to-flat runs over their price moves. Null where no run shows it.
 */
export function lotValuesOf(fills: readonly HistoryFill[]): Map<string, DecimalText | null> {
  const runs = new Map<string, typeof FLAT>();
  const totals = new Map<string, typeof FLAT>();
  for (const fill of fills.filter(isInLots)) {
    const key = `${fill.symbol}\n${fill.book ?? ""}`;
    const before = runs.get(key) ?? FLAT;
    const bought = dec(fill.qty).times(signOf(fill.side));
    const position = before.position.plus(bought);
    const moved = before.moved.minus(bought.times(fill.price));
    const profit = before.profit.plus(fill.realized ?? 0);
    const closed = position.eq(ZERO) ? { moved, profit } : FLAT;
    const total = totals.get(fill.symbol) ?? FLAT;
    runs.set(key, position.eq(ZERO) ? FLAT : { position, moved, profit });
    totals.set(fill.symbol, {
      ...FLAT,
      moved: total.moved.plus(closed.moved.abs()),
      profit: total.profit.plus(closed.profit.abs()),
    });
  }
  const ratioOf = ({ moved, profit }: typeof FLAT): DecimalText | null =>
    moved.eq(ZERO) || profit.eq(ZERO) ? null : text(profit.div(moved).toNumber().toPrecision(TRUSTED_DIGITS));
  return new Map([...totals].map(([symbol, total]) => [symbol, ratioOf(total)]));
}
