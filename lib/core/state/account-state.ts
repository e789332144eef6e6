import type { Side } from "../action";
import { type DecimalText, dec, rounded, sum } from "../decimal";
import type { ContractTerms } from "../instruments/margin";
import { value } from "../instruments/value";
import type { EvidenceLevel } from "../names";
import type { Instruction, Leg, Order } from "../order";
import type { Mandate, ReasonCode } from "../rules";
import { limitsLoss } from "../rules/loss-limits";
import { type IsoTime, isAhead } from "../time";
import type { RoundTrip } from "../trade";
import type { Finding } from "../venue-finding";
import type { CashMove } from "../venue-read";
import type { Exposure, HaltLevel } from "../world/world";
import { type CloseTry, type ClosingFacts, type LossClose, lossCloseOf } from "./closing";
import type { GroupStanding } from "./group-state";
import type { Ledger } from "./ledger";
import type { LatchCode, Overrun, UnexplainedCash } from "./unexplained-cash";

export interface BrokerConfig {
  /** The broker's own id or number for the account. Keys that belong to another are not used. */
  accountId: string;
  live: boolean;
  /** The absolute path of the file that holds the keys. Without one they come from the environment. */
  envFile?: string;
  /** At an exchange: how far past the quote a market order may fill. */
  slippageBps?: DecimalText;
}

/** What is fixed when an account is opened. It never holds a broker's key. */
/** Where a paper account's prices come from. */
export interface PricesConfig {
  /** An exchange's id in ccxt, or `alpaca`. */
  source: string;
  /** Holds the source's keys, if it needs any. */
  envFile?: string;
}

export interface AccountConfig {
  id: string;
  /** Which adapter talks to the venue: `paper`, `alpaca`, `feed`, or `history` for a replayed file. */
  adapter: string;
  /** The venue's name, as shown and as memory is bound to it. */
  venue: string;
  evidence: EvidenceLevel;
  currency: string;
  /** What policy expects an order to cost. */
  feeBps: DecimalText;
  /** Makes it a cross-margin account. An instrument's own `leverage` takes its place for that symbol. */
  leverage?: DecimalText;
  /** Proposals are judged and recorded, but nothing is sent or queued for approval. */
  judgeOnly: boolean;
  /** Rules whose inputs this account cannot show. They are reported as not judged. */
  notJudged: ReasonCode[];
  broker?: BrokerConfig;
  /** A paper account without it trades on quotes that are set by hand or pushed. */
  prices?: PricesConfig;
}

export const BREAK_KINDS = [
  "ghost_entry",
  "position_mismatch",
  "late_order",
  "unprotected",
  "cash_unexplained",
  "overfill",
  "liquidation",
  "close_unfinished",
  "stop_passed",
] as const;
export type BreakKind = (typeof BREAK_KINDS)[number];

/** A fill, split or cash move that is in our ledger but has not yet been seen in the venue's portfolio. */
export interface Unconfirmed {
  at: IsoTime;
  symbol: string;
  qty: DecimalText;
  cash: DecimalText;
  /** Set for a cash move, whose symbol is empty. */
  move?: Pick<CashMove, "kind" | "id"> & { shown?: true };
  /** Set for a fill of our own exit or leg that took off more than the ledger held. */
  pastFlat?: true;
}

/** What our stops in one symbol should cover. */
export interface StopCover {
  /** In whose name, and at what price, a stop that has gone is put back. */
  decisionId: string;
  stopLoss: DecimalText;
  /** Of the stops. */
  side: Side;
  qty: DecimalText;
  /** When a book first showed less, with nothing under way to put that right. */
  missedAt?: IsoTime;
}

/** How the venue's portfolio stood against our ledger at the last read that could tell. */
export type Agreement =
  | { status: "reconciled" }
  | { status: "lagging" }
  /** `excess` is the venue's quantity less ours. */
  | { status: "mismatch"; since: IsoTime; excess: Record<string, DecimalText>; venueCash: DecimalText };

/** A fill's fee that the ledger holds at an estimate. */
export interface EstimatedFee {
  fillId: string;
  symbol: string;
  at: IsoTime;
  amount: DecimalText;
  inAsset: boolean;
  /** The venue's cash has shown the fill without its fee. */
  deferred?: true;
  /** The closed trade whose net holds it. */
  trade?: RoundTrip;
}

export interface Risk {
  /** The latest stored reading, moved by any deposit or withdrawal since. */
  equity: DecimalText;
  readAt: IsoTime;
  dayStartEquity: DecimalText;
  dayEndsAt: IsoTime;
  peakEquity: DecimalText;
  /** For each latch that unexplained falls alone may have set. It opens when its list is empty. */
  overruns?: Partial<Record<LatchCode, Overrun[]>>;
}

export interface OutsideOrder {
  venueOrderId: string;
  symbol: string;
  side: Side;
  unfilledQty: DecimalText;
  limitPrice: DecimalText | null;
}

export interface WaitingHold {
  fingerprint: string;
  openedAt: IsoTime;
  expiresAt: IsoTime;
  /** The person who gave the first of two approvals. */
  approvedBy?: string;
}

/** Setting the clock back gives a hold no more time. */
export const hasExpired = ({ openedAt, expiresAt }: WaitingHold, now: IsoTime): boolean =>
  expiresAt <= now || isAhead(openedAt, now);

export const FEED_CODES = [
  "venue_unavailable",
  "portfolio_unavailable",
  "portfolio_stale",
  "quote_missing",
  "quote_stale",
] as const;

export interface FeedProblem {
  code: (typeof FEED_CODES)[number];
  /** For a quote. */
  symbol?: string;
}

/** What the venue could not tell us at the last read that asked. */
export interface Feed {
  /** Null until the first read, and for an account that only judges. */
  market: "open" | "closed" | "unavailable" | null;
  marketSince: IsoTime;
  problems: (FeedProblem & { since: IsoTime })[];
}

export interface VenueCheck {
  at: IsoTime;
  by: string;
  /** Whether it went on to place orders. */
  traded: boolean;
  passed: boolean;
  findings: Finding[];
}

export interface KeyExpiry {
  expiresAt: IsoTime;
  /** The nearest of the times at which it is warned of, in days, that has come. 0 once it has expired. */
  withinDays: number | null;
}

export interface Halt {
  level: HaltLevel;
  by: string;
  at: IsoTime;
  note?: string;
}

export interface Earnings {
  /** The sum of the moves of equity from one reading to the next, transfers aside. */
  earned: DecimalText;
  /** How much of that later proved to be a transfer. */
  rebooked: DecimalText;
  /** The latest parts of `rebooked`, oldest first, for its groups to follow. `id` is the account's version then. */
  rebookings: { id: number; changeId: number; moved: DecimalText }[];
}

/** All that the gate needs to know of an account: a fold of its events, whose size does not grow with its age. */
export interface AccountState {
  config: AccountConfig;
  /** Counts the events folded in. An append is guarded by it. */
  version: number;
  mandate: { version: number; hash: string; at: IsoTime; rules: Mandate };
  /** Its own. `haltOf` also knows its groups'. */
  halt: Halt | null;
  /** By name: the halts and latches of the groups that it is in, as it last noted them. */
  groups?: Record<string, GroupStanding>;
  /** Set by a restore. It outlasts a change of the halt's level, and ends with the halt. */
  haltedUntilReconciled?: true;

  /** When the venue's portfolio was first read; null until then. */
  openedAt: IsoTime | null;
  /** The last reconciled figures plus the fills since. */
  ledger: Ledger;
  unconfirmed: Unconfirmed[];
  agreement: Agreement;
  /** The date of the newest view that moved or confirmed the ledger. An older view says nothing new. */
  confirmedAt: IsoTime | null;
  /** Per symbol, the date of the view whose figure was adopted, and the account's version then. Earlier fills are already in it. */
  adoptedAt: Record<string, { viewAt: IsoTime; version: number }>;
  /** When the venue's cash was last taken whole, with no account of what had changed it. Earlier cash moves are in it. */
  cashTakenAt?: IsoTime;
  /** Of the last view that agreed, if its cash came from rounded figures: how far off it could be, and its cash less ours. */
  cashRounding?: { bound: DecimalText; gap: DecimalText; valueAtCost?: DecimalText };
  /** Oldest first. */
  unexplained?: UnexplainedCash[];
  /** What was last taken back as counted twice on an undated view, which may only have been behind. */
  takenBack?: { amount: DecimalText; transfers: DecimalText; until: IsoTime };
  /** Per symbol, an operator's split that the venue has not reported yet. */
  enteredSplits: Record<string, { ratio: DecimalText; at: IsoTime }>;
  /** Oldest first, and absent when there are none. */
  estimatedFees?: EstimatedFee[];
  activityCursor: string | null;
  /** Counts the reads that changed anything, so that a slower, older read can be told and dropped. */
  readsApplied: number;
  feed: Feed;

  /** Symbol → when the position was opened; null where that is not known. */
  holdings: Record<string, IsoTime | null>;
  /** Symbol → when it was last exited. */
  exits: Record<string, IsoTime>;
  /** The last good mark of each symbol held. */
  marks: Record<string, DecimalText>;
  /** The terms of each symbol in play, as last read. A cash account keeps none for plain shares and coins. */
  contracts?: Record<string, ContractTerms>;
  /** The venue's own, as of the last reading of equity. */
  liquidationPrices?: Record<string, DecimalText | null>;
  /** What the venue last said that the gate does not support, and what to change. The empty key is the whole account. */
  unsupported?: Record<string, string>;
  /** The latest. Its findings are in its event. */
  venueCheck?: Pick<VenueCheck, "at" | "passed">;
  keyExpiry?: KeyExpiry;
  /** Set from a margin call until it has eased. */
  marginCalledAt?: IsoTime;
  risk: Risk | null;
  earnings?: Earnings;
  /** As of the last reading of equity. */
  exposure?: Exposure;
  /** For a member of a group, by order: what an open entry was valued at then, if the market had moved it from its own price. */
  entryPrices?: Record<string, DecimalText>;
  dailyLossUntil: IsoTime | null;
  drawdownLatched: boolean;
  /** The latches for which `onLoss` is closing every position. Absent when there are none. */
  lossCloses?: LossClose[];
  /** These two are kept while a flatten or `onLoss` acts. The tries are by symbol. */
  closingFacts?: ClosingFacts;
  closeTries?: Record<string, CloseTry>;

  /** By decision id: our orders, until they have ended and settled. */
  orders: Record<string, Order>;
  outsideOrders: OutsideOrder[];
  legs: Leg[];
  /** Ours, that have outlived their position and are being cancelled. Absent when there are none. */
  strayLegs?: Leg[];
  /** By symbol, where the venue has `separateLegs`. */
  stopCover?: Record<string, StopCover>;
  /** Symbols with an `unprotected` break that still stands. */
  unprotected: string[];
  /** By decision id: allowed, and not yet answered by the venue. */
  instructions: Record<string, Instruction>;
  /** By decision id. */
  holds: Record<string, WaitingHold>;
  /** The request id of the latest settled decision. */
  follows: string | null;
}

/** What people are shown in place of a margin account's cash: the wallet, without unrealised profit. Otherwise the cash. */
export function balanceOf({ config, ledger, contracts }: AccountState): DecimalText {
  if (config.leverage === undefined) return ledger.cash;
  const atCost = Object.entries(ledger.positions).map(([symbol, { qty, cost }]) => value(contracts?.[symbol], dec(qty).s, cost));
  return rounded(sum(atCost).plus(ledger.cash), 12);
}

export interface Latches {
  dailyLoss: boolean;
  drawdown: boolean;
}

/** Raising a limit does not open its latch. Removing it does, since a limit that is absent is not enforced. */
export function latchesByClock(state: AccountState, now: IsoTime): Latches {
  const { rules } = state.mandate;
  return {
    dailyLoss: limitsLoss(rules, "daily_loss") && state.dailyLossUntil !== null && now < state.dailyLossUntil,
    drawdown: limitsLoss(rules, "drawdown") && state.drawdownLatched,
  };
}

/** The latches that reject entries. A day's latch outlasts its day while `onLoss` is still closing for it. */
export function latchesOf(state: AccountState, now: IsoTime): Latches {
  const { dailyLoss, drawdown } = latchesByClock(state, now);
  return { dailyLoss: dailyLoss || lossCloseOf(state, "daily_loss") !== undefined, drawdown };
}
