import { signOf } from "@/lib/core/action";
import { type Decimal, type DecimalText, dec, text, ZERO } from "@/lib/core/decimal";
import type { History, HistoryFill } from "@/lib/core/history/history";
import { divideFill } from "@/lib/core/round-trip";
import type { RoundTrip } from "@/lib/core/trade";
import { OpenTrip } from "./open-trip";

/** Fills in which an account traded with itself: a buy and a sale on the same terms, from the same stated position. */
function selfTradesOf(fills: readonly HistoryFill[]): Set<HistoryFill> {
  const halves = new Set<HistoryFill>();
  let unpaired = new Map<string, HistoryFill>();
  let instant = "";
  for (const fill of fills) {
    if (fill.startPosition === undefined) continue;
    if (fill.at !== instant) unpaired = new Map();
    instant = fill.at;
    const terms = `${fill.symbol}\n${fill.qty}\n${fill.price}\n${fill.startPosition}`;
    const other = unpaired.get(terms);
    if (other && other.side !== fill.side) {
      halves.add(other).add(fill);
      unpaired.delete(terms);
    } else unpaired.set(terms, fill);
  }
  return halves;
}

export type Source = Pick<History, "currency" | "fills" | "splits" | "reported">;

export interface Remains {
  /** Signed quantity by symbol. */
  open: Record<string, DecimalText>;
  /** Where the fills do not add up, in a sentence each. */
  gaps: string[];
}

export interface RoundTrips extends Remains {
  trades: RoundTrip[];
  /** Of the closed trades, by currency. */
  net: Record<string, DecimalText>;
}

const MAX_SYMBOLS_NAMED = 10;

/** Sums that are kept apart by name: a currency, or a symbol. */
export class Totals {
  private readonly sums = new Map<string, Decimal>();

  add(name: string, amount: Decimal | DecimalText): void {
    this.sums.set(name, (this.sums.get(name) ?? ZERO).plus(amount));
  }

  toRecord(): Record<string, DecimalText> {
    return Object.fromEntries([...this.sums].map(([name, total]) => [name, text(total)]));
  }
}

/** Follows every position of one history, fill by fill. */
export class Positions {
  private readonly trips = new Map<string, OpenTrip>();
  private readonly incomplete = new Set<string>();

  constructor(private readonly source: Source) {}

  /** Each trade as it closes, with the fill that closed it. Nothing is kept, so a long history needs little memory. */
  *walk(): Generator<{ trade: RoundTrip; fill: HistoryFill }> {
    const splits = (this.source.splits ?? []).toSorted((a, b) => b.at.localeCompare(a.at));
    const selfTrades = selfTradesOf(this.source.fills);
    for (const fill of this.source.fills) {
      for (let split = splits.at(-1); split && split.at <= fill.at; split = splits.at(-1)) {
        this.split(split.symbol, split.ratio);
        splits.pop();
      }
      const trade = this.book(fill, selfTrades.has(fill));
      if (trade) yield { trade, fill };
    }
    for (const { symbol, ratio } of splits) this.split(symbol, ratio);
  }

  remains(): Remains {
    const held = new Totals();
    for (const trip of this.trips.values()) held.add(trip.symbol, trip.position);
    for (const [symbol, qty] of Object.entries(this.source.reported?.open ?? {})) held.add(symbol, qty);
    const symbols = [...this.incomplete].sort();
    const others = symbols.length > MAX_SYMBOLS_NAMED ? ` and ${symbols.length - MAX_SYMBOLS_NAMED} more` : "";
    const gap = `Some fills are missing for ${symbols.slice(0, MAX_SYMBOLS_NAMED).join(", ")}${others}. A trade that lacks fills counts only with the profit that the venue states, and is otherwise left out.`;
    return { open: held.toRecord(), gaps: symbols.length > 0 ? [gap] : [] };
  }

  private split(symbol: string, ratio: DecimalText): void {
    for (const trip of this.trips.values()) if (trip.symbol === symbol) trip.split(ratio);
  }

  private book(fill: HistoryFill, isSelfTrade: boolean): RoundTrip | null {
    const currency = fill.currency ?? this.source.currency;
    const key = `${fill.symbol}\n${currency}\n${fill.book ?? ""}`;
    let trip = this.agreeWith(fill, currency, this.trips.get(key) ?? null);
    const { change, closing, opening } = divideFill(trip?.position ?? ZERO, fill, fill.feeInAsset ? fill.fee : undefined);
    const whole = change.abs();
    const left = isSelfTrade ? ZERO : opening;
    let closed: RoundTrip | null = null;

    if (isSelfTrade || whole.eq(ZERO)) {
      trip?.payFee({ fill, qty: whole, whole });
    } else if (trip && trip.sign !== change.s) {
      trip.reduce({ fill, qty: closing, whole });
      if (trip.isFlat) {
        closed = trip.isDust ? null : trip.close(fill);
        trip = trip.remainder();
      }
    }
    // A sale of something held cannot open a short: the rest was bought before the history began.
    if (left.gt(ZERO) && fill.sale === "long") this.incomplete.add(fill.symbol);
    else if (left.gt(ZERO)) {
      trip ??= new OpenTrip(fill.symbol, currency, change.s);
      trip.add({ fill, qty: left, whole });
    }
    if (trip) this.trips.set(key, trip);
    else this.trips.delete(key);
    return closed;
  }

  /** What a fill says of the position before it outranks the sum of the earlier fills. */
  private agreeWith(fill: HistoryFill, currency: string, trip: OpenTrip | null): OpenTrip | null {
    const closesMore = fill.closes && (trip?.sign === signOf(fill.side) || (trip?.held ?? ZERO).lt(fill.qty));
    const before = fill.startPosition ?? (closesMore ? dec(fill.qty).times(-signOf(fill.side)) : undefined);
    if (before === undefined) return trip;
    const stated = dec(before);
    if (stated.eq(trip?.position ?? ZERO)) return trip;
    this.incomplete.add(fill.symbol);
    if (stated.eq(ZERO)) return null;
    const adopted = trip?.sign === stated.s ? trip : new OpenTrip(fill.symbol, currency, stated.s);
    adopted.adopt(stated.abs());
    return adopted;
  }
}

/** The flat-to-flat trades of a history, in the order in which they closed, followed by those it reports whole. */
export function roundTripsOf(history: Source): RoundTrips {
  const positions = new Positions(history);
  const trades = Array.from(positions.walk(), ({ trade }) => trade).concat(history.reported?.trades ?? []);
  const net = new Totals();
  for (const trade of trades) net.add(trade.currency, trade.net);
  return { trades, net: net.toRecord(), ...positions.remains() };
}
