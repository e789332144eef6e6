// A simulation is written in the language of scenario files. Its prices and quantities have few decimals, so that the
// checker's plain arithmetic is exact once it is rounded.

export const ACCOUNT = "A";
export const SYMBOLS = ["X", "Y"] as const;
export const START = "2026-03-02T15:00:00Z";
export const START_MID = 1000;
/** The default of `settleGraceSeconds`, which no simulation changes. */
export const GRACE_MS = 30_000;

export const EXCHANGE_NAMES = ["hyperliquid", "binanceusdm", "binance"] as const;
export type ExchangeName = (typeof EXCHANGE_NAMES)[number];
export const VENUE_NAMES = ["paper", "feed", "alpaca", ...EXCHANGE_NAMES] as const;
export type VenueName = (typeof VENUE_NAMES)[number];

export interface Limits {
  symbols: string[];
  onBreach: "reject" | "resize";
  allowShort: boolean;
  maxOrderNotional: number;
  maxPositionQty: number;
  maxOpenOrders: number;
  maxDailyLoss: number;
  maxDrawdown: number;
  approvalNotional: number;
  approvalTtlSeconds: number;
  maxWaitingHolds: number;
  maxQuoteAgeSeconds: number;
  maxPortfolioAgeSeconds: number;
  stopRangeBps: [number, number];
  flipCooldownDays?: number;
  maxLeverage?: number;
  maxGrossExposure?: number;
  /** No seed draws these. `mandate-keys.test.ts` adds them. */
  maxDailyLossPct?: number;
  maxDrawdownPct?: number;
  maxPositionRisk?: number;
  maxSpreadBps?: number;
  maxEntriesPerMinute?: number;
  /** In UTC, with `from` before `to`. */
  tradingHours?: { days: string[]; from: string; to: string }[];
  perSymbol?: Record<string, { maxOrderNotional?: number; maxPositionQty?: number; maxPositionRisk?: number }>;
}

export interface Contract {
  /** Only a perpetual has a mark. */
  kind: "spot" | "perpetual" | "future";
  step: number;
  multiplier?: number;
  tick?: number;
  significantFigures?: number;
  minNotional?: number;
  maintenanceRate?: number;
  leverage?: number;
}

export interface Opening {
  venue: VenueName;
  cash: number;
  leverage?: number;
  feeBps?: number;
  positions?: Record<string, number>;
  /** By symbol. The first two are traded, and any other only pays fees. Without them, there are two plain shares. */
  contracts?: Record<string, Contract>;
  /** The most that one order may be for, and what fees are paid in. */
  exchange?: { maxQty?: number; feesIn?: "currency" | "received" | "BNB" };
  mandate: Limits;
}

export interface Action {
  type: string;
  symbol?: string;
  side?: "buy" | "sell";
  qty?: number;
  stopLoss?: number;
  requestId?: string;
  [term: string]: unknown;
}

/** The arguments that the checker reads. */
export interface Args {
  requestId?: string;
  action?: Action;
  fingerprint?: string;
  set?: Partial<Limits>;
  symbol?: string;
  side?: "buy" | "sell";
  qty?: number;
  positions?: Record<string, number>;
  /** The name that a snapshot is given, and the one that a proposal uses. */
  as?: string;
  snapshot?: string;
  [other: string]: unknown;
}

export interface Turn {
  kind: string;
  /** A number only for `wait`. */
  args: Args | number;
  /** This many callers at once. */
  times?: number;
}

export const turn = (kind: string, args: Turn["args"] = {}, times?: number): Turn => ({ kind, args, ...(times && { times }) });
export const argsOf = ({ args }: Turn): Args => (typeof args === "number" ? {} : args);

const AROUND_THE_GATE = [
  "quote",
  "wait",
  "venue",
  "wire",
  "fill",
  "adjust",
  "charge",
  "crash",
  "rewind",
  "broker",
  "relay",
  "exchange",
];
export const callsTheGate = ({ kind }: Turn): boolean => !AROUND_THE_GATE.includes(kind);

export type Invariant =
  | "at_most_once"
  | "within_mandate"
  | "loss_latch"
  | "unknown_is_not_zero"
  | "way_out"
  | "exit_only_reduces"
  | "stop_kept"
  | "stop_not_loosened"
  | "legs_fit"
  | "cooldown"
  | "every_cost_counts"
  | "break_recorded"
  | "books_agree"
  | "figures_right"
  | "repair_invents_nothing"
  | "approved_terms_once"
  | "recomputable"
  | "acknowledged_is_stored"
  | "no_internal_error";

export interface Violation {
  invariant: Invariant;
  detail: string;
}
