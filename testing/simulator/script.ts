// A simulation is written in the language of scenario files. Its prices and quantities are whole numbers, so that the
// checker's plain arithmetic is exact.

export const ACCOUNT = "A";
export const SYMBOLS = ["X", "Y"] as const;
export const START = "2026-03-02T15:00:00Z";
export const START_MID = 100;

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
  maxQuoteAgeSeconds: number;
  maxPortfolioAgeSeconds: number;
}

export interface Opening {
  cash: number;
  mandate: Limits;
}

/** The arguments that the checker reads. */
export interface Args {
  requestId?: string;
  action?: { type: string; symbol?: string; [term: string]: unknown };
  fingerprint?: string;
  set?: Partial<Limits>;
  [other: string]: unknown;
}

export interface Turn {
  kind: string;
  /** A number only for `wait`. */
  args: Args | number;
  /** This many callers at once. */
  times?: number;
}

export const argsOf = ({ args }: Turn): Args => (typeof args === "number" ? {} : args);

/** Ends every fault, and gives the gate the time and the reads that it is entitled to. */
export const CALM: readonly Turn[] = [
  { kind: "wire", args: { fills: "prompt", reads: "ok" } },
  { kind: "venue", args: { lookup: "ok", portfolio: "ok", market: "open" } },
  ...SYMBOLS.map((symbol) => ({ kind: "quote", args: { symbol, frozen: false, halted: false } })),
  ...[3600, 60, 60].flatMap((seconds) => [
    { kind: "wait", args: seconds },
    { kind: "sync", args: {} },
  ]),
];

export type Invariant =
  | "at_most_once"
  | "within_mandate"
  | "loss_latch"
  | "unknown_is_not_zero"
  | "way_out"
  | "books_agree"
  | "repair_invents_nothing"
  | "approved_terms_once"
  | "recomputable"
  | "acknowledged_is_stored"
  | "no_internal_error";

export interface Violation {
  invariant: Invariant;
  detail: string;
}
