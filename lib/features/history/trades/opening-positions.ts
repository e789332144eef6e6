import { signOf } from "@/lib/core/action";
import { type Decimal, type DecimalText, dec, max, min, text, ZERO } from "@/lib/core/decimal";
import type { HistoryFill } from "@/lib/core/history/history";

interface Bounds {
  /** The net quantity of the fills so far. */
  traded: Decimal;
  atLeast: Decimal | null;
  atMost: Decimal | null;
}

/**
 * What must have been held before a history began: per symbol, the smallest position with which no long sale
 * sells more than is held, and no short sale starts from a long position. A sale that contradicts the earlier
 * ones points to a gap in the history, and is not used.
 */
export function openingPositions(fills: readonly HistoryFill[]): Record<string, DecimalText> {
  const bounds = new Map<string, Bounds>();
  for (const { symbol, side, qty, sale } of fills) {
    const before = bounds.get(symbol) ?? { traded: ZERO, atLeast: null, atMost: null };
    const traded = signOf(side) > 0 ? before.traded.plus(qty) : before.traded.minus(qty);
    const atLeast = sale === "long" ? max(traded.neg(), before.atLeast ?? traded.neg()) : before.atLeast;
    const atMost = sale === "short" ? min(before.traded.neg(), before.atMost ?? before.traded.neg()) : before.atMost;
    const contradicts = atLeast !== null && atMost !== null && atLeast.gt(atMost);
    bounds.set(symbol, contradicts ? { ...before, traded } : { traded, atLeast, atMost });
  }

  const positions: Record<string, DecimalText> = {};
  for (const [symbol, { atLeast, atMost }] of bounds) {
    if (atLeast?.gt(0)) positions[symbol] = text(atLeast);
    else if (atMost?.lt(0)) positions[symbol] = text(atMost);
  }
  // What the venue states outranks what the sales imply.
  for (const { symbol, startPosition } of fills) {
    if (!bounds.delete(symbol) || startPosition === undefined) continue;
    if (dec(startPosition).eq(0)) delete positions[symbol];
    else positions[symbol] = startPosition;
  }
  return positions;
}
