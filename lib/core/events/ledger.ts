import type { DecimalText } from "../decimal";
import type { ContractTerms } from "../instruments/margin";
import type { Leg } from "../order";
import type {
  Agreement,
  BreakKind,
  Feed,
  FeedProblem,
  KeyExpiry,
  OutsideOrder,
  Risk,
  StopCover,
  VenueCheck,
} from "../state/account-state";
import type { ClosedTrade } from "../state/ledger";
import type { LatchCode } from "../state/unexplained-cash";
import type { IsoTime } from "../time";
import type { RoundTrip } from "../trade";
import type { CashMove, Fill, Instrument, Quote, Split } from "../venue-read";
import type { Exposure } from "../world/world";

/** The body of each type of event, apart from `time`, which all have. To change one, add a lift in db/decode.ts. */
/** What came of a fill's `feeIn`. */
export interface FeePaid {
  /** The quantity that left the ledger's holding. With `usesUp`, less than a step of it is left. */
  taken: DecimalText;
  usesUp?: true;
  /** Of the whole fee, in the account's currency. Null if the holding has no price. */
  value: DecimalText | null;
  /** The part of `value` that the ledger did not hold. */
  fromOutside: DecimalText;
  /** There was no quote from the time of the fill. */
  estimated?: true;
}

/** What reads of the venue do to an account: its ledger, its breaks and its latches. */
export interface LedgerEvents {
  /** Closes the events of one read that changed anything. */
  "venue.read": { cursor: string | null };
  /** `problems` is the whole set as it now stands: empty when every feed is back. */
  "feed.changed": { problems: FeedProblem[]; market: NonNullable<Feed["market"]> };
  /** The whole set as it now stands, by symbol. The empty key is the whole account. */
  "support.changed": { unsupported: Record<string, string> };
  "venue.checked": Omit<VenueCheck, "at">;
  /** Of the key that signs the account's orders. Null once it has none. */
  "key.expiry_noted": { expiry: KeyExpiry | null };
  "book.changed": { outsideOrders: OutsideOrder[]; legs: Leg[]; strayLegs?: Leg[]; stopCover?: Record<string, StopCover> };
  /** A `history` fill is already inside an adopted figure, and moves nothing. */
  "fill.booked": {
    fill: Fill;
    decisionId: string | null;
    external: boolean;
    history: boolean;
    step: DecimalText;
    /** Left out where it is 1. */
    multiplier?: DecimalText;
    feePaid?: FeePaid;
    closed?: ClosedTrade;
    /** The round trip that it closed. */
    trade?: RoundTrip;
    /** Set if it opened a position. */
    opened?: { stopLoss?: DecimalText };
    /** Set if it is of an exit or leg of ours, and took off more than the ledger held. */
    pastFlat?: true;
    /** Set if it closed a position that the venue's figure had already shown as smaller, or gone. */
    closesMismatch?: true;
  };
  /** The venue's cash shows these fills without their fees, which stay in the ledger as estimates. */
  "fee.deferred": { fillIds: string[] };
  /**
   * A fee was not what the ledger held. `qty`, `cash` and `net` are added to the position, the cash and the trade's net.
   * `fill` has what it really paid, and `trade` restates a trade that had closed.
   */
  "fee.corrected": {
    id: string;
    symbol: string;
    qty: DecimalText;
    cash: DecimalText;
    net: DecimalText;
    fill?: { id: string; fee: DecimalText };
    trade?: RoundTrip;
  };
  /** `rescale` is `cost` when the quantity was already adopted, and `nothing` when the split was already applied. */
  "split.booked": { split: Split; by: string | null; rescale: "all" | "cost" | "nothing" };
  "portfolio.opened": {
    cash: DecimalText;
    cashRounding?: DecimalText;
    valueAtCost?: DecimalText;
    positions: Record<string, { qty: DecimalText; cost: DecimalText }>;
    viewAt: IsoTime;
  };
  /** `rounding` is of a view that agrees but for that: the `gap` that stays within its `bound`, and what is `settled` into cash. */
  "portfolio.compared": {
    agreement: Agreement;
    viewAt: IsoTime;
    rounding?: { bound: DecimalText; gap: DecimalText; settled: DecimalText; valueAtCost?: DecimalText };
  };
  "portfolio.adopted": {
    cash: DecimalText;
    cashRounding?: DecimalText;
    valueAtCost?: DecimalText;
    positions: Record<string, { ours: DecimalText; qty: DecimalText; cost: DecimalText }>;
    viewAt: IsoTime;
    by: string | null;
  };
  /** Only in a log of format 1, which took every change of cash that no fill explains as a transfer. */
  "cash.adjusted": { amount: DecimalText };
  /**
   * A `history` move is already inside a figure that was taken from the venue. One that is `shown` is not: a view that could
   * not be reconciled with had it on top of our cash. `inTrade` marks a charge on an open trade.
   */
  "cash.moved": { move: CashMove; history: boolean; shown?: true; inTrade?: true };
  /**
   * A rise is taken as a transfer, and a fall as a loss in the day that ends at `dayEndsAt`. `viewAt` is the date of the
   * portfolio that showed it, where the venue's clock is ahead of ours.
   */
  "cash.unexplained": { changeId: number; amount: DecimalText; dayEndsAt: IsoTime; viewAt?: IsoTime };
  /**
   * `amount` of an unexplained change is booked again, and `left` stays. The word is an operator's (`by`) or the venue's
   * (`moveId`), or else an opposite change or late fills `cancelled` it. With `endsBreaks`, no reported fall is left.
   */
  "cash.rebooked": {
    changeId: number;
    amount: DecimalText;
    left: DecimalText;
    as: CashMove["kind"] | "cancelled";
    moveId?: string;
    by?: string;
    note?: string;
    endsBreaks?: true;
  };
  /**
   * A move, or fills that left every position as it was, proved to be inside a figure that was taken from the venue. Where the
   * proof is an undated view, that may still catch up until `doubtedUntil`.
   */
  "cash.counted_twice": { amount: DecimalText; kind: CashMove["kind"] | "fills"; moveId?: string; doubtedUntil?: IsoTime };
  /** Such a view has caught up, so what was taken back counts after all. `transfers` is the part that moves the baselines. */
  "cash.caught_up": { amount: DecimalText; transfers: DecimalText };
  "holding.set": { symbol: string; since: IsoTime | null };
  "holding.pruned": { symbol: string; since: IsoTime | null };
  "protection.changed": { unprotected: string[] };
  "break.recorded": {
    kind: BreakKind;
    symbol: string;
    decisionId?: string;
    ours: string | null;
    theirs: string | null;
    by?: string;
    /** For `cash_unexplained`, whose symbol is empty: the falls that it reports. */
    changeIds?: number[];
  };
  /** `breakSeq` is the `seq` of the `break.recorded` event. */
  "break.acknowledged": { breakSeq: number; by: string; note?: string };
  /** A person priced a symbol at the paper venue, from this account's page or, with no account, by command. */
  "quote.set": Quote & Partial<Instrument> & { symbol: string; by: string };
  /** The terms of symbols that the account holds or trades, as the venue states them. Null forgets a symbol. */
  "contracts.noted": { contracts: Record<string, ContractTerms | null> };
  /**
   * `liquidationPrices` are the venue's own, where it states any. `result` is what the account has made since it was opened, net
   * of transfers. A reading of format 1 lacks that and `exposure`.
   */
  "equity.read": {
    risk: Risk;
    marks: Record<string, DecimalText>;
    liquidationPrices?: Record<string, DecimalText | null>;
    exposure?: Exposure;
    /** As in the account's state. */
    entryPrices?: Record<string, DecimalText>;
    result?: DecimalText;
  };
  /** Maintenance margin has passed half of equity. No other is stored until `margin.eased`. */
  "margin.called": { equity: DecimalText; maintenance: DecimalText };
  "margin.eased": { equity: DecimalText; maintenance: DecimalText };
  "limit.latched": { code: LatchCode; loss: DecimalText; limit: DecimalText; until: IsoTime | null };
  /** The latch would not have been set without a fall of cash that has turned out to be no loss. */
  "limit.reopened": { code: LatchCode };
  /**
   * The account holds a time, `from`, that is still to come. `midnight` is the next one by the clock as it now reads.
   * `figuresAt` is the new date of figures that were taken from the venue at such a time.
   */
  "clock.set_back": { from: IsoTime; midnight: IsoTime; figuresAt?: IsoTime };
}
