// Spelt out, so that the published types need no other package. matches-server.ts holds them to the server's schemas.
import type { RecalledTrade } from "./outcome-types.js";

/** An exact decimal, such as "12.5". */
export type Decimal = string;
/** A number is read by its shortest spelling. */
export type DecimalInput = string | number;
/** UTC, ISO 8601. */
export type Time = string;
export type Evidence = "simulation" | "replay" | "paper" | "shadow" | "live";
export type Verdict = "allowed" | "resized" | "held" | "rejected" | "abstained" | "no_trade";
export type HoldStatus = "waiting" | "approved" | "declined" | "expired" | "void";
export type OrderStatus =
  "pending" | "working" | "partially_filled" | "filled" | "cancelled" | "expired" | "refused" | "unknown" | "not_placed";

/** The newest event of the log when a reply was made. Kept, it shows a later cut or rewrite. */
export interface Receipt {
  seq: number;
  hash: string;
}
/** The receipt is absent only if the log could not be read just after the work was done. */
export type Receipted<Reply> = Reply & { receipt?: Receipt };

interface OrderTerms {
  type: "order";
  symbol: string;
  side: "buy" | "sell";
  limitPrice?: DecimalInput;
  stopLoss?: DecimalInput;
  takeProfit?: DecimalInput;
  timeInForce?: "day" | "gtc" | "ioc" | "fok";
}

export type Action =
  | (OrderTerms & { qty: DecimalInput; notional?: undefined })
  | (OrderTerms & { notional: DecimalInput; qty?: undefined })
  | { type: "close"; symbol: string; qty?: DecimalInput }
  | { type: "set_stop"; symbol: string; stopLoss: DecimalInput }
  | { type: "cancel"; requestId: string; leg?: "stopLoss" | "takeProfit" }
  | { type: "no_trade"; reason?: string };

export type RecordedAction =
  | (Omit<OrderTerms, "limitPrice" | "stopLoss" | "takeProfit"> &
      Partial<Record<"qty" | "notional" | "limitPrice" | "stopLoss" | "takeProfit", Decimal>>)
  | { type: "close"; symbol: string; qty?: Decimal }
  | { type: "set_stop"; symbol: string; stopLoss: Decimal }
  | Extract<Action, { type: "cancel" | "no_trade" }>;

export interface SnapshotRequest {
  /** Defaults to the mandate's symbols. */
  symbols?: string[];
  /** What to look for in memory. Without it, memory is not searched. */
  query?: string;
}

export interface Field {
  value: unknown;
  source: string;
  observedAt: Time | null;
  seq: number | null;
}

/** By symbol, the largest market order that the size rules pass. */
export type Capacity = Record<string, { buy: Decimal; sell: Decimal }>;

export interface Snapshot {
  id: string;
  account: string;
  evidence: Evidence;
  cutoff: Time;
  mandateVersion: number;
  status: "ready" | "partial" | "unavailable";
  codes: string[];
  /** Null while the portfolio cannot be read. */
  cash: Decimal | null;
  available: Decimal | null;
  positions: Record<string, Decimal>;
  capacity: Capacity;
  holdings: string[];
  cooldowns: string[];
  unresolved: number;
  follows: string | null;
  layers: Record<"mandate" | "market" | "portfolio" | "venue" | "memory", Record<string, Field>>;
  /** Text for the prompt. */
  context: string;
}

export interface Proposal {
  action: Action;
  /** The snapshot that the model saw. An order or no_trade needs one. */
  snapshotId?: string;
  /** Random by default. Store your own first if a restart of your program must not order twice. */
  requestId?: string;
  rationale?: string;
  strategy?: string;
  /** The ids of the items and claims that the model relied on. */
  usedMemory?: string[];
  model?: { name: string; prompt?: string; response?: string; reasoning?: string; params?: Record<string, unknown> };
}

export interface Decision {
  id: string;
  /** Its page in the console. */
  url: string;
  account: string;
  kind: "proposal" | "evaluation";
  evidence: Evidence;
  at: Time;
  agent: string;
  strategy: string | null;
  requestId: string;
  snapshotId: string | null;
  action: RecordedAction;
  verdict: Verdict;
  codes: string[];
  checks: { code: string; passed: boolean; actual: string; limit: string; inSnapshot?: boolean }[];
  notJudged: string[];
  /** What happened, in one sentence. */
  summary: string;
  /** What the agent can do next. */
  message: string;
  changed: string[];
  flags: string[];
  /** True when this request id had been answered before. */
  replayed: boolean;
  order: { qty: Decimal; filledQty: Decimal; fee: Decimal; status: OrderStatus } | null;
  hold: { qty: Decimal; fingerprint: string; expiresAt: Time; status: HoldStatus } | null;
  settled: { cash: Decimal; positions: Record<string, Decimal> } | null;
  /** For an entry that passed: the past losses most like it, if any. */
  priorOutcomes?: RecalledTrade[];
}
