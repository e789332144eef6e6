import type { Action } from "../action";
import type { DecimalText } from "../decimal";
import type { ExitStep, OrderPayload, OrderRole, OrderStatus } from "../order";
import type { Verdict } from "../verdict";
import type { World } from "../world/world";
import type { Mandate, ReasonCode } from "./index";

/** Raise it when the same inputs would give another verdict, and keep the old rules for old decisions. */
export const POLICY_VERSION = 1;

export interface Check {
  code: ReasonCode;
  passed: boolean;
  actual: string;
  limit: string;
  /** Set when it failed in the snapshot seen, and would pass on the pre-submit state. */
  inSnapshot?: boolean;
}

/** What policy needs from the account's past. Each is present only if a rule of the mandate asks for it. */
export interface PastFacts {
  entriesThisWeek?: number;
  /** The value of the last hour's entries, in this symbol and side, that were sent without approval. */
  unapprovedNotional?: DecimalText;
  /** How long ago the same order went out under another request id, if inside the window. */
  duplicateAgeSeconds?: number;
  /** The median of past trades' peak position × mean entry price. */
  medianTradeSize?: DecimalText;
  /** For a cancel: the order that it names. */
  target?: { clientOrderId: string; symbol: string; status: OrderStatus | null; stopLoss: boolean; takeProfit: boolean };
}

/** The inputs of a verdict that are in neither the snapshot nor the pre-submit state. */
export interface Circumstances {
  snapshot: "seen" | "none" | "unknown" | "foreign";
  byOperator: boolean;
  /** Set when a person approves a hold: the quantity that they approved. */
  approvedQty?: DecimalText;
  /** With it: the size rules that had cut the order down to that quantity. */
  resizedFor?: ReasonCode[];
  notJudged: ReasonCode[];
  past: PastFacts;
}

export interface PolicyInput extends Circumstances {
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
  /** The quantity before any resize. */
  askedQty: DecimalText;
  /** Set for an exit that has legs or orders in its way, at a venue without reduce-only. */
  firstStep?: ExitStep;
  /** Set for a `day` entry that the venue is given as `gtc`, so that its legs outlast the day. */
  gateEndsDay?: true;
}

export interface Judgement {
  verdict: Verdict;
  codes: ReasonCode[];
  checks: Check[];
  plan: PlannedOrder | null;
}
