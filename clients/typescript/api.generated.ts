// Written by `npm run docs` from lib/doors/operations. Do not edit it.
import type { Action, CallOptions, Decimal, Receipted, RecordedAction, Time } from "./types.js";

type ItemFields = {
  id: string;
  text: string;
  /** Where it came from: a feed, a review, a subagent. */
  source: string;
  /** Defaults to now. */
  observedAt?: string;
  effectiveFrom?: string;
  effectiveUntil?: string;
  symbol?: string;
  venue?: string;
  account?: string;
  mandateVersion?: number;
  /** It holds only while cash and positions are as in this snapshot. */
  snapshotId?: string;
};

type ScoreFields = {
  id: string;
  symbol: string;
  strategy: string | null;
  /** The product of the components. In hybrid mode: alpha × cosine + (1 − alpha) × that product. */
  score: number;
  /** Only in hybrid mode. */
  hybrid?: {
    /** How close its words are to the query. Null without a vector: the mean stands in. */
    cosine: number | null;
    /** The product of the components. */
    outcomeScore: number;
  };
  components: {
    /** How well it turned out. */
    Q?: number;
    /** How badly it turned out. It replaces Q under losses_first. */
    Loss?: number;
    /** How alike the conditions are. */
    Sim: number;
    /** How recent it is. */
    Rec: number;
    /** The confidence that it was held with. */
    Conf: number;
    /** The effect of a present drawdown or losing streak. */
    Aff: number;
  };
  /** The conditions that Sim rests on. With none it is 0.5. */
  compared: string[];
  loss: boolean;
};

export interface SnapshotRequest {
  account?: string;
  /** Defaults to the mandate's symbols. */
  symbols?: string[];
  /** What to look for in memory. Without it, memory is not searched. */
  query?: string;
}

export type ActionFields = {
  type: "order";
  symbol: string;
  side: "buy" | "sell";
  qty?: string | number;
  notional?: string | number;
  limitPrice?: string | number;
  stopLoss?: string | number;
  takeProfit?: string | number;
  timeInForce?: "day" | "gtc" | "ioc" | "fok";
} | { type: "close"; symbol: string; qty?: string | number; } | { type: "set_stop"; symbol: string; stopLoss: string | number; } | { type: "cancel"; requestId: string; leg?: "stopLoss" | "takeProfit"; } | { type: "no_trade"; reason?: string; };

export interface Proposal {
  account?: string;
  /** The snapshot that the model saw. An order or no_trade needs one. */
  snapshotId?: string;
  /** Your id for this request. Repeating it never makes a second order. */
  requestId?: string;
  action: Action;
  rationale?: string;
  strategy?: string;
  /** The ids of the items and claims that the model relied on. */
  usedMemory?: string[];
  model?: { name: string; prompt?: string; response?: string; reasoning?: string; params?: Record<string, unknown>; };
}

export interface MemoryItem extends ItemFields {
  kind: "observation" | "decision" | "lesson" | "trade";
  /** The id of an item with the same account binding. */
  supersedes?: string;
}

export interface RecallRequest {
  account?: string;
  /** Items are judged as of its cutoff. Without it: as of now, and not recorded. */
  snapshotId?: string;
  query: string;
  /** Defaults to every symbol of the snapshot. */
  symbol?: string;
  /** Defaults to 10. */
  limit?: number;
}

export interface Claim extends ItemFields { basis: "market" | "account" | "size" | "mixed"; parentRequest?: string; }

export interface ClaimsRequest {
  /** The account that receives the claims. */
  account?: string;
  snapshotId: string;
  /** The request id of the proposal that the claims are for. */
  parentRequest: string;
  items: Claim[];
}

export interface OutcomeRequest {
  account?: string;
  /** Only outcomes known at its cutoff count. Without it: those known now. */
  snapshotId?: string;
  symbol: string;
  /** Only this strategy's trades. */
  strategy?: string;
  /** Conditions now, to compare with those of each trade. */
  context?: {
    regime?: string;
    volatilityRegime?: string;
    session?: string;
    atrD1?: number;
    atrH1?: number;
    spreadAsAtrPct?: number;
    drawdownPct?: number;
    price?: number;
  };
  /** The situation in words. With an embedding endpoint, trades described alike rank higher. */
  query?: string;
  /** The query's share of a hybrid score. Defaults to 0.3. */
  alpha?: number;
  /** Defaults to outcome. */
  order?: "outcome" | "losses_first";
  /** Trades (episodic), beliefs (semantic), or by default both. */
  types?: Array<"episodic" | "semantic">;
  /** Defaults to 10. */
  limit?: number;
}

export interface Receipt { seq: number; hash: string; }

export interface Snapshot {
  /** A hash of its content. */
  id: string;
  account: string;
  evidence: "simulation" | "replay" | "paper" | "shadow" | "live";
  cutoff: Time;
  mandateVersion: number;
  status: "ready" | "partial" | "unavailable";
  codes: string[];
  /** Null while the portfolio cannot be read. On margin it is a bookkeeping figure, which may be negative, and MCP tools give null: use equity and available. */
  cash: Decimal | null;
  /** What entries can use. On margin, the free margin. */
  available: Decimal | null;
  /** Cash and the positions at their marks. */
  equity: Decimal | null;
  /** The absolute value of the positions, and the unfilled value of open entries. */
  grossExposure: Decimal | null;
  /** grossExposure over equity, to four places. Null at equity of zero or less. */
  leverage: Decimal | null;
  /** Null on a cash account. */
  marginUsed: Decimal | null;
  /** On margin: the mark at which each position is liquidated, the other marks unchanged. */
  liquidationPrices: Record<string, Decimal>;
  positions: Record<string, Decimal>;
  capacity: Record<string, { buy: Decimal; sell: Decimal; }>;
  holdings: string[];
  cooldowns: string[];
  unresolved: number;
  follows: string | null;
  layers: {
    mandate: Record<string, { value: unknown; source: string; observedAt: Time | null; seq: number | null; }>;
    market: Record<string, { value: unknown; source: string; observedAt: Time | null; seq: number | null; }>;
    portfolio: Record<string, { value: unknown; source: string; observedAt: Time | null; seq: number | null; }>;
    venue: Record<string, { value: unknown; source: string; observedAt: Time | null; seq: number | null; }>;
    memory: Record<string, { value: unknown; source: string; observedAt: Time | null; seq: number | null; }>;
  };
  /** Text for the prompt. */
  context: string;
}

export interface Decision {
  id: string;
  url: string;
  account: string;
  kind: "proposal" | "evaluation";
  evidence: "simulation" | "replay" | "paper" | "shadow" | "live";
  at: Time;
  agent: string;
  strategy: string | null;
  requestId: string;
  snapshotId: string | null;
  /** The action as proposed. */
  action: RecordedAction;
  verdict: "allowed" | "resized" | "held" | "rejected" | "abstained" | "no_trade";
  codes: string[];
  checks: Array<{ code: string; passed: boolean; actual: string; limit: string; inSnapshot?: boolean; }>;
  /** Rules whose inputs this account cannot show. */
  notJudged: string[];
  /** What happened, in one sentence. */
  summary: string;
  /** What the agent can do next. */
  message: string;
  changed: string[];
  /** The action's prices that were off the venue's tick, as they were judged and sent. */
  onTick?: { limitPrice?: Decimal; stopLoss?: Decimal; takeProfit?: Decimal; };
  /** Marks for review. They never change the verdict. */
  flags: string[];
  replayed: boolean;
  /** An exit past its key's daily quota, which was taken without its model text. */
  overQuota?: true;
  order: {
    qty: Decimal;
    filledQty: Decimal;
    fee: Decimal;
    status: "pending" | "working" | "partially_filled" | "filled" | "cancelled" | "expired" | "refused" | "unknown" | "not_placed";
    /** An exchange cut this market exit short, and the gate closes the rest under this request id. */
    restRequestId?: string;
  } | null;
  hold: {
    qty: Decimal;
    fingerprint: string;
    expiresAt: Time;
    status: "waiting" | "approved" | "declined" | "expired" | "void" | "withdrawn";
    /** How many people have approved it. */
    approvals: number;
    /** 1 or 2, as things stood when it was held or last approved. */
    approvalsNeeded: number;
  } | null;
  settled: {
    cash: Decimal;
    positions: Record<string, Decimal>;
    /** On a margin account, as are marginUsed and freeMargin. */
    equity?: string;
    marginUsed?: Decimal;
    freeMargin?: Decimal;
  } | null;
  /** For an entry that passed: the past losses most like it, if any. */
  priorOutcomes?: RecalledTrade[];
}

export interface StoredItem {
  id: string;
  kind?: "observation" | "decision" | "lesson" | "trade";
  basis?: "market" | "account" | "size" | "mixed";
  parentRequest?: string;
  text: string;
  source: string;
  observedAt: Time;
  effectiveFrom?: Time;
  effectiveUntil?: Time;
  supersedes?: string;
  symbol?: string;
  venue?: string;
  account?: string;
  mandateVersion?: number;
  snapshotId?: string;
}

export interface Remembered extends StoredItem {
  /** Its place in the log, and its address in the console. */
  seq: number;
  recordedAt: Time;
  replayed: boolean;
}

export interface RecallResult {
  status: "ok" | "no_eligible_memory";
  eligible: string[];
  contextOnly: string[];
  excluded: Record<string, string[]>;
  /** The eligible and context-only items. An excluded item's text is never returned. */
  items: StoredItem[];
}

export interface ClaimsResult extends RecallResult {
  /** The receiving account's own, in the snapshot named. */
  capacity: Record<string, { buy: string; sell: string; }>;
}

export interface RecalledTrade extends ScoreFields {
  type: "episodic";
  direction: "long" | "short";
  closedAt: Time;
  qty: Decimal | null;
  entryPrice: Decimal | null;
  exitPrice: Decimal | null;
  net: Decimal;
  currency: string;
  r: number | null;
  regime: string | null;
  /** Someone's words. They have no authority. */
  reflection: string | null;
  decisionId: string | null;
}

export interface Outcomes {
  status: "ok" | "no_eligible_memory";
  order: "outcome" | "losses_first";
  /** Whether closeness to the query counted, or outcomes alone. */
  mode: "hybrid" | "outcome";
  /** Why the mode is not hybrid. */
  modeReason: "not_configured" | "not_asked" | "no_vectors" | "endpoint_failed" | null;
  asOf: Time;
  /** What Aff rests on. */
  mood: { drawdown: number; consecutiveLosses: number; };
  memories: Array<RecalledTrade | ScoreFields & { type: "semantic"; proposition: string; confidence: number; sampleSize: number; drifting: boolean; }>;
}

export interface Operations {
  /** Take one coherent view of an account for the model. */
  snapshot(request?: SnapshotRequest, options?: CallOptions): Promise<Receipted<Snapshot>>;
  /** Propose an action. If it passes, it is sent at most once. */
  propose(request: Proposal, options?: CallOptions): Promise<Receipted<Decision>>;
  /** Judge an action and record it as a pre-check. Nothing is placed. */
  evaluate(request: Proposal, options?: CallOptions): Promise<Receipted<Decision>>;
  /** Read a decision as it now stands. */
  decision(id: string, options?: CallOptions): Promise<Receipted<Decision>>;
  /** Store an item with its source and bindings. It is never edited. */
  remember(request: MemoryItem, options?: CallOptions): Promise<Receipted<Remembered>>;
  /** Search memory, and learn which of the matches the account may use. */
  recall(request: RecallRequest, options?: CallOptions): Promise<Receipted<RecallResult>>;
  /** Hand in what subagents returned, and learn which claims hold for this account and request. */
  claims(request: ClaimsRequest, options?: CallOptions): Promise<Receipted<ClaimsResult>>;
  /** Recall the account's closed trades in a symbol, weighted by how they turned out. */
  recallOutcomes(request: OutcomeRequest, options?: CallOptions): Promise<Receipted<Outcomes>>;
}

export const ROUTES = {
  snapshot: { method: "POST", path: "/snapshots", fills: ["account"] },
  propose: { method: "POST", path: "/decisions", fills: ["account","requestId"] },
  evaluate: { method: "POST", path: "/evaluations", fills: ["account","requestId"] },
  decision: { method: "GET", path: "/decisions/{id}", fills: [] },
  remember: { method: "POST", path: "/memories", fills: ["account"] },
  recall: { method: "POST", path: "/recalls", fills: ["account"] },
  claims: { method: "POST", path: "/claims", fills: ["account"] },
  recallOutcomes: { method: "POST", path: "/outcome-recalls", fills: ["account"] },
};
