import { dec, rounded, text } from "../decimal";
import type { ClosedTrade, Position } from "../state/ledger";
import type { RoundTrip } from "../trade";
import { tradeIdOf } from "../trade-id";
import type { Fill } from "../venue-read";

const PLACES = 12;

/** The round trip that `fill` closed. `before` is the position as the fill found it. */
export function gateTradeOf(before: Position, fill: Fill, { size, net }: ClosedTrade, currency: string): RoundTrip {
  const { peakQty, entryQty, entryValue } = before.trade;
  return {
    id: tradeIdOf(fill.symbol, fill.id),
    symbol: fill.symbol,
    direction: dec(before.qty).gt(0) ? "long" : "short",
    openedAt: before.openedAt,
    closedAt: fill.at,
    peakQty,
    entryPrice: dec(entryQty).gt(0) ? rounded(dec(entryValue).div(entryQty), PLACES) : null,
    // The ledger keeps no mean of the exits, so the price is known only when there was one.
    exitPrice: dec(before.qty).abs().eq(entryQty) ? text(fill.price) : null,
    size,
    currency,
    net,
    r: null,
  };
}
