import type { Action, OrderAction } from "../action";
import type { DecimalText } from "../decimal";
import type { ExitStep, OrderPayload, OrderRole, OrderStatus } from "../order";
import type { IsoTime } from "../time";
import type { Verdict } from "../verdict";
import type { Prices } from "../world/ticks";
import type { World } from "../world/world";
import type { Mandate, ReasonCode } from "./index";

/** Add one when the same inputs would give another verdict, check or number. A verdict is recomputed under its own. */
export const POLICY_VERSIONS = [1, 2] as const;
export type PolicyVersion = (typeof POLICY_VERSIONS)[number];
export const POLICY_VERSION = Math.max(...POLICY_VERSIONS) as PolicyVersion;

export interface Finding {
  passed: boolean;
  actual: string;
  limit: string;
  /** Set when it failed in the snapshot seen, and would pass on the pre-submit state. */
  inSnapshot?: boolean;
}

export interface Check extends Finding {
  code: ReasonCode;
}

/** What rules need from the account's past. It is stored with the verdict. Each is present only if a rule in force asks for it. */
export interface PastFacts {
  entriesThisWeek?: number;
  entriesThisMinute?: number;
  /** The value of the last hour's entries, in this symbol and side, that were sent without approval. */
  unapprovedNotional?: DecimalText;
  /** The same, of those that had fewer than two approvals. */
  notApprovedTwiceNotional?: DecimalText;
  /** How long ago the same order went out under another request id, if inside the window. */
  duplicateAgeSeconds?: number;
  /** The median of past trades' peak position × mean entry price. */
  medianTradeSize?: DecimalText;
  /** For a cancel: the order that it names. One that is `held` is waiting for approval. */
  target?: {
    clientOrderId: string;
    symbol: string;
    status: OrderStatus | null;
    stopLoss: boolean;
    takeProfit: boolean;
    held?: true;
  };
}

/** Where those facts come from. An order that the venue refused, or never had, cannot fill, so none of these counts it. */
export interface AccountPast {
  countEntries(after: IsoTime): Promise<number>;
  /** The values of the entries in the order's symbol and side that were sent with fewer approvals than this. */
  valuesApprovedLessThan(approvals: 1 | 2, after: IsoTime, order: OrderAction): Promise<DecimalText[]>;
  /** When an order with the same symbol, side and prices last went out, asked for at the same size or sent at `qty`. */
  lastSentLike(after: IsoTime, order: OrderAction, qty: DecimalText | null): Promise<IsoTime | null>;
  /** Each closed trade's peak position × mean entry price. */
  tradeSizes(): Promise<DecimalText[]>;
}

/** What a replay of a history may lack, and how it says so. */
export const REPLAY_GAPS = {
  stops: "a history shows no stops",
  cash: "the starting cash was not given",
  lotValues: "the history does not show what one lot is worth",
  quotes: "a history does not show the quote that the trader saw",
  limitPrices: "a history shows no limit prices",
  openOrders: "a history shows no unfilled orders",
  timesOfDay: "the history has dates, but no times of day",
  market: "a history shows only the trades that happened",
};
export type ReplayGap = keyof typeof REPLAY_GAPS;

/** The inputs of a verdict that are in neither the snapshot nor the pre-submit state. */
export interface Circumstances {
  snapshot: "seen" | "none" | "unknown" | "foreign";
  byOperator: boolean;
  /** Set when a person approves a hold: the quantity that they approved. */
  approvedQty?: DecimalText;
  /** With it: the size rules that had cut the order down to that quantity. */
  resizedFor?: ReasonCode[];
  /** With it: the prices that were held, on the tick, and the multiplier. */
  approvedTerms?: Prices & Pick<PlannedOrder, "multiplier">;
  notJudged: ReasonCode[];
  past: PastFacts;
}

export interface PolicyInput extends Circumstances {
  policyVersion: PolicyVersion;
  action: Action;
  mandate: Mandate;
  /** The snapshot that the agent saw, with the mandate that it showed. */
  seen: { world: World; mandate: Mandate } | null;
  /** The pre-submit state. */
  now: World;
}

export type OrderTerms = Omit<OrderPayload, "clientOrderId">;

/** The order that a verdict lets through, or holds. */
export interface PlannedOrder {
  terms: OrderTerms;
  role: OrderRole;
  price: DecimalText | null;
  /** Left out where it is 1. */
  multiplier?: DecimalText;
  /** The quantity before any resize. */
  askedQty: DecimalText;
  /** Set for an exit that cannot be sent at once. */
  firstStep?: ExitStep;
  /** Set for a `day` entry that the venue is given as `gtc`, so that its legs outlast the day. */
  gateEndsDay?: true;
  /** A `day` order at a venue that has none. The gate ends it at midnight UTC. */
  endsAtMidnight?: true;
  sizedOnView?: true;
}

export interface Judgement {
  verdict: Verdict;
  codes: ReasonCode[];
  checks: Check[];
  plan: PlannedOrder | null;
  /** The prices that were off the venue's tick, as they were judged and sent. The action has them as they were asked for. */
  onTick?: Prices;
}
