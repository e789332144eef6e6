import { type Decimal, type DecimalText, dec, rounded, text, ZERO } from "@/lib/core/decimal";
import type { HistoryFill } from "@/lib/core/history/history";
import {
  afterSplit,
  closedTrip,
  DERIVED_PLACES,
  NO_ENTRIES,
  rMultiple,
  shareOf,
  sizeOf,
  valueAtEntry,
  withEntry,
} from "@/lib/core/round-trip";
import type { IsoTime } from "@/lib/core/time";
import type { RoundTrip } from "@/lib/core/trade";

/** The most of a trade's peak position that may be left over as dust. */
const DUST_SHARE = "0.02";

/** The part of a fill that belongs to one trade: all of it, unless the fill passes through zero. */
export interface Portion {
  fill: HistoryFill;
  qty: Decimal;
  /** How far the whole fill moves the position. */
  whole: Decimal;
}

const partOf = (amount: Decimal, { qty, whole }: Portion): Decimal => (qty.eq(whole) ? amount : shareOf(amount, qty, whole));
const placesOf = (qty: DecimalText): number => (qty.includes(".") ? qty.length - qty.indexOf(".") - 1 : 0);

/** An open round trip, with what only a history has to allow for: missing fills, stated profits, dust and fees in other currencies. */
export class OpenTrip {
  held = ZERO;
  /** False when some of the position came or went in fills that the history lacks. */
  complete = true;
  /** Nothing but the dust of an earlier trade. */
  isDust = false;
  private openedAt: IsoTime | null = null;
  private entries = NO_ENTRIES;
  private exitQty = ZERO;
  private exitValue = ZERO;
  private fees = ZERO;
  private otherFees: Map<string, Decimal> | null = null;
  /** Null once a reducing fill has not stated its profit. */
  private realized: Decimal | null = ZERO;
  private multiplier: DecimalText = "1";
  private stop: DecimalText | undefined;
  private paidInAsset = false;
  private qtyPlaces = 0;

  constructor(
    readonly symbol: string,
    readonly currency: string,
    readonly sign: number,
  ) {}

  get position(): Decimal {
    return this.sign > 0 ? this.held : this.held.neg();
  }

  add(portion: Portion): void {
    this.openedAt ??= portion.fill.at;
    this.stop ??= portion.fill.stopLoss;
    this.isDust = false;
    this.held = this.held.plus(portion.qty);
    this.entries = withEntry(this.entries, portion.qty, this.take(portion), this.held);
  }

  reduce(portion: Portion): void {
    const { realized, stopLoss } = portion.fill;
    this.stop ??= stopLoss;
    this.held = this.held.minus(portion.qty);
    this.exitQty = this.exitQty.plus(portion.qty);
    this.exitValue = this.exitValue.plus(this.take(portion));
    this.realized = realized === undefined ? null : (this.realized?.plus(realized) ?? null);
  }

  payFee(portion: Portion): void {
    const { fee, feeCurrency = this.currency, feeInAsset } = portion.fill;
    if (fee === "0") return;
    // A fee in the asset has already changed the quantity, and through it the profit.
    if (feeInAsset) this.paidInAsset = true;
    else if (feeCurrency === this.currency) this.fees = this.fees.plus(partOf(dec(fee), portion));
    else {
      this.otherFees ??= new Map();
      this.otherFees.set(feeCurrency, partOf(dec(fee), portion).plus(this.otherFees.get(feeCurrency) ?? 0));
    }
  }

  /** Takes the venue's word for what is held. */
  adopt(held: Decimal): void {
    this.held = held;
    this.entries = withEntry(this.entries, ZERO, ZERO, held);
    this.complete = false;
  }

  split(ratio: DecimalText): void {
    this.held = this.held.times(ratio);
    this.exitQty = this.exitQty.times(ratio);
    this.entries = afterSplit(this.entries, ratio);
    if (this.stop) this.stop = text(dec(this.stop).div(ratio));
  }

  /** Fees in the asset leave a remainder finer than any quantity traded, which cannot be sold. */
  get isFlat(): boolean {
    if (this.held.eq(ZERO)) return true;
    return this.paidInAsset && this.held.lt(`1e-${this.qtyPlaces}`) && this.held.lte(this.entries.peakQty.times(DUST_SHARE));
  }

  /** The dust, at its cost, as the start of the next trade. */
  remainder(): OpenTrip | null {
    if (this.held.eq(ZERO)) return null;
    const dust = new OpenTrip(this.symbol, this.currency, this.sign);
    dust.held = this.held;
    dust.entries = withEntry(NO_ENTRIES, this.held, valueAtEntry(this.entries, this.held), ZERO);
    dust.isDust = dust.paidInAsset = true;
    return dust;
  }

  /** Null if its profit cannot be known. */
  close(fill: HistoryFill): RoundTrip | null {
    if (!this.complete && this.realized === null) return null;
    const { entries, sign, currency, multiplier } = this;
    const cost = entries.entryValue.minus(valueAtEntry(entries, this.held));
    const gross = this.realized ?? this.exitValue.minus(cost).times(multiplier).times(sign);
    const exitPrice = rounded(this.exitValue.div(this.exitQty), DERIVED_PLACES);
    const net = rounded(gross.minus(this.fees), DERIVED_PLACES);
    const trade = closedTrip({
      sign,
      entries,
      fill,
      openedAt: this.openedAt,
      exitPrice,
      size: sizeOf(entries, multiplier),
      currency,
      net,
    });
    if (!this.complete) trade.openedAt = trade.entryPrice = trade.size = null;
    trade.r = this.rOf(trade);
    if (this.otherFees)
      trade.otherFees = Object.fromEntries([...this.otherFees].map(([unit, fee]) => [unit, rounded(fee, DERIVED_PLACES)]));
    return trade;
  }

  private rOf(trade: RoundTrip): number | null {
    if (!this.stop || !this.complete || this.realized === null) return rMultiple(trade, this.stop);
    // Quantities may be lots and the profit in another currency, so the stated profit gives the worth of a price move.
    const { peakQty, entryQty, entryValue } = this.entries;
    const move = this.exitValue.minus(entryValue).times(this.sign);
    if (move.eq(ZERO)) return null;
    const size = entryValue.times(peakQty).times(this.realized).div(entryQty.times(move)).abs();
    return rMultiple({ ...trade, size: text(size) }, this.stop);
  }

  /** Books what any portion brings, and gives its value. */
  private take(portion: Portion): Decimal {
    const { qty, price, multiplier } = portion.fill;
    if (multiplier) this.multiplier = multiplier;
    this.qtyPlaces = Math.max(this.qtyPlaces, placesOf(qty));
    this.payFee(portion);
    return partOf(dec(qty).times(price), portion);
  }
}
