import { type Side, signOf } from "./action";
import { type Decimal, type DecimalText, dec, max, min, rounded, text, ZERO } from "./decimal";
import { sha256 } from "./hash";
import type { IsoTime } from "./time";
import type { RoundTrip } from "./trade";

// How fills make up a trade, flat to flat. The gate's ledger and an imported history both count this way.

/** For means and shares, which need not end. */
export const DERIVED_PLACES = 12;

/** What has gone into a trade so far. Quantities are unsigned, and the value leaves out the multiplier. */
export interface Entries<Amount = Decimal> {
  peakQty: Amount;
  entryQty: Amount;
  entryValue: Amount;
}

export const NO_ENTRIES: Entries = { peakQty: ZERO, entryQty: ZERO, entryValue: ZERO };

export function shareOf(amount: Decimal, part: Decimal, whole: Decimal): Decimal {
  return part.eq(ZERO) ? ZERO : amount.times(part).div(whole);
}

/** How far a fill moves a signed position, and how much of that closes it. A fill through zero opens the next trade with the rest. */
export function divideFill(
  position: Decimal,
  { side, qty }: { side: Side; qty: DecimalText },
  feeInAsset: DecimalText = "0",
): { change: Decimal; closing: Decimal; opening: Decimal } {
  const change = dec(qty).times(signOf(side)).minus(feeInAsset);
  const closing = position.s === change.s ? ZERO : min(position.abs(), change.abs());
  return { change, closing, opening: change.abs().minus(closing) };
}

/** `held` is the quantity after the entry. */
export function withEntry(entries: Entries, qty: Decimal, value: Decimal, held: Decimal): Entries {
  return {
    peakQty: max(entries.peakQty, held),
    entryQty: entries.entryQty.plus(qty),
    entryValue: entries.entryValue.plus(value),
  };
}

export function afterSplit({ peakQty, entryQty, entryValue }: Entries, ratio: DecimalText): Entries {
  return { peakQty: peakQty.times(ratio), entryQty: entryQty.times(ratio), entryValue };
}

/** What `qty` cost at the mean entry price. */
export function valueAtEntry({ entryQty, entryValue }: Entries, qty: Decimal): Decimal {
  return entryQty.eq(ZERO) ? ZERO : shareOf(entryValue, qty, entryQty);
}

/** Peak position × mean entry price × multiplier. */
export function sizeOf(entries: Entries, multiplier: DecimalText = "1"): DecimalText {
  return rounded(valueAtEntry(entries, entries.peakQty).times(multiplier), DERIVED_PLACES);
}

interface Closing extends Pick<RoundTrip, "openedAt" | "exitPrice" | "currency" | "net" | "size"> {
  /** Of the position. */
  sign: number;
  entries: Entries;
  fill: { id: string; symbol: string; at: IsoTime };
}

export function closedTrip({ sign, entries, fill, openedAt, exitPrice, size, currency, net }: Closing): RoundTrip {
  const { peakQty, entryQty, entryValue } = entries;
  return {
    // Named after the fill that closed it, which a file, a sync and the gate all see alike.
    id: sha256(`${fill.symbol}\n${fill.id}`).slice(0, 20),
    symbol: fill.symbol,
    direction: sign > 0 ? "long" : "short",
    openedAt,
    closedAt: fill.at,
    peakQty: text(peakQty),
    entryPrice: entryQty.gt(ZERO) ? rounded(entryValue.div(entryQty), DERIVED_PLACES) : null,
    exitPrice,
    size,
    currency,
    net,
    r: null,
  };
}

type Terms = Pick<RoundTrip, "direction" | "entryPrice" | "size" | "net">;

/** Net over what the peak position would have lost at the stop. Null unless the stop is on the losing side of the entry. */
export function rMultiple({ direction, entryPrice, size, net }: Terms, stop: DecimalText | null | undefined): number | null {
  if (!stop || entryPrice === null || size === null || dec(stop).lte(0)) return null;
  const distance = direction === "long" ? dec(entryPrice).minus(stop) : dec(stop).minus(entryPrice);
  const risk = distance.times(size);
  return risk.gt(0) ? Number(dec(net).times(entryPrice).div(risk).toFixed(4, 1)) || 0 : null;
}
