import type { MandateKey } from "@/lib/core/rules";

export const GROUPS = ["Scope", "Size", "Losses and stops", "Approval", "Pace", "Prices and freshness"] as const;

export interface FieldSpec {
  group: (typeof GROUPS)[number];
  label: string;
  /** "money" stands for the account's currency. */
  unit?: string;
  kind?: "list" | "prose" | "word" | "switch";
  choices?: readonly string[];
  /** For a value made of several numbers: each one's key or index, and its label. */
  parts?: readonly (readonly [string | number, string])[];
}

export const FIELDS: Record<MandateKey, FieldSpec> = {
  symbols: { group: "Scope", label: "Symbols", unit: "separated by commas", kind: "list" },
  instructions: { group: "Scope", label: "Instructions", kind: "prose" },
  timezone: { group: "Scope", label: "Time zone", kind: "word" },
  allowShort: { group: "Scope", label: "Allow shorts", kind: "switch" },
  onBreach: { group: "Size", label: "When too large", choices: ["reject", "resize"] },
  maxOrderNotional: { group: "Size", label: "Order value", unit: "money" },
  maxPositionQty: { group: "Size", label: "Position quantity", unit: "units" },
  maxPositionNotional: { group: "Size", label: "Position value", unit: "money" },
  maxConcentrationPct: { group: "Size", label: "Concentration", unit: "%" },
  maxSizeAfterLosses: {
    group: "Size",
    label: "Size after losses",
    parts: [
      ["losses", "Losses in a row"],
      ["multiple", "Multiple of median"],
    ],
  },
  maxDailyLoss: { group: "Losses and stops", label: "Daily loss", unit: "money" },
  maxDrawdown: { group: "Losses and stops", label: "Drawdown", unit: "money" },
  requireStop: { group: "Losses and stops", label: "Require a stop", kind: "switch" },
  stopRangeBps: {
    group: "Losses and stops",
    label: "Stop distance",
    unit: "bps",
    parts: [
      [0, "Nearest stop"],
      [1, "Farthest stop"],
    ],
  },
  approvalNotional: { group: "Approval", label: "Approval from", unit: "money" },
  approvalTtlSeconds: { group: "Approval", label: "Time to approve", unit: "seconds" },
  maxOpenOrders: { group: "Pace", label: "Open orders" },
  maxEntriesPerWeek: { group: "Pace", label: "Entries per week" },
  minHoldDays: { group: "Pace", label: "Holding period", unit: "days" },
  stopLossOverridePct: { group: "Pace", label: "Loss that waives it", unit: "%" },
  flipCooldownDays: { group: "Pace", label: "Wait after an exit", unit: "days" },
  duplicateWindowSeconds: { group: "Pace", label: "Duplicate window", unit: "seconds" },
  maxPriceMoveBps: { group: "Prices and freshness", label: "Price move", unit: "bps" },
  priceCollarBps: { group: "Prices and freshness", label: "Price collar", unit: "bps" },
  maxQuoteAgeSeconds: { group: "Prices and freshness", label: "Quote age", unit: "seconds" },
  maxPortfolioAgeSeconds: { group: "Prices and freshness", label: "Portfolio age", unit: "seconds" },
  maxSnapshotAgeSeconds: { group: "Prices and freshness", label: "Snapshot age", unit: "seconds" },
  settleGraceSeconds: { group: "Prices and freshness", label: "Time to settle", unit: "seconds" },
};

export const unitOf = (key: MandateKey, currency: string): string | undefined =>
  FIELDS[key].unit === "money" ? currency : FIELDS[key].unit;
