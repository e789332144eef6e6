// A group's simulation is written in the steps of scenario files too. The calls of one step run at the same time.

export const FUND = "fund";
export const DESK = "desk";

export const CONTRACTS = {
  "X/USD": { kind: "spot", multiplier: 1 },
  XBT: { kind: "perpetual", multiplier: 1 },
  Y: { kind: "spot", multiplier: 1 },
  F: { kind: "future", multiplier: 2.5 },
} as const;
export type Listed = keyof typeof CONTRACTS;

export const worthOf = (symbol: string, qty: number, price: number): number =>
  Math.abs(qty) * price * CONTRACTS[symbol as Listed].multiplier;

/** Hours ahead of UTC. Neither has summer time. */
export const TIMEZONES = { UTC: 0, "Asia/Tokyo": 9 } as const;

/** No group has a higher one, and each has one. */
export const HIGHEST_EXPOSURE_LIMIT = 60_000;

export interface Limits {
  maxGrossExposure?: number;
  maxAssetExposure?: Record<string, number>;
  assets?: Record<string, string[]>;
  maxDailyLoss?: number;
  maxDrawdown?: number;
  timezone: keyof typeof TIMEZONES;
}

export interface GroupTerms {
  accounts: string[];
  limits: Limits;
}

export interface AccountTerms {
  cash: number;
  leverage?: number;
  feeBps: number;
  mandate: {
    symbols: string[];
    allowShort: boolean;
    onBreach: "reject" | "resize";
    maxPortfolioAgeSeconds: number;
    approvalNotional?: number;
    onLoss?: "close";
  };
}

export interface Opening {
  accounts: Record<string, AccountTerms>;
  groups: Record<string, GroupTerms>;
  /** Otherwise the agents close what they hold, under a full halt. */
  endsWithFlatten: boolean;
  /** A server's minute, or 0 to store every reading. */
  equityIntervalMs: number;
}

export interface Quote {
  bid: number;
  ask: number;
  mark?: number;
}

export interface Action {
  type: "order" | "close" | "cancel";
  symbol?: string;
  side?: "buy" | "sell";
  qty?: number;
  limitPrice?: number;
  [term: string]: unknown;
}

export type HaltLevel = "pause" | "full" | "flatten";

/** The arguments that the checker and the stage read. */
export interface Args extends Partial<Quote>, Partial<GroupTerms> {
  account?: string;
  group?: string;
  name?: string;
  level?: HaltLevel;
  requestId?: string;
  action?: Action;
  symbol?: string;
  seconds?: number;
  /** Of `link`. */
  down?: boolean;
  /** Of `part_fill`: which of the account's working orders, and how much of what is left. */
  nth?: number;
  percent?: number;
  [term: string]: unknown;
}

export interface Call {
  kind: string;
  args: Args;
  /** Which of the two gates takes it. The first by default. */
  gate?: number;
  /** How many turns of the event loop it starts after the step does. */
  delay?: number;
}

export type Step = Call[];

export const call = (kind: string, args: Args = {}, gate = 0): Call => ({ kind, args, ...(gate > 0 && { gate }) });

export type Invariant =
  | "within_group_limits"
  | "group_halt"
  | "group_latch"
  | "unknown_is_not_zero"
  | "room_is_given"
  | "way_out"
  | "gate_closes"
  | "figures_right"
  | "books_agree"
  | "recomputable"
  | "no_internal_error";

export interface Violation {
  invariant: Invariant;
  detail: string;
}
