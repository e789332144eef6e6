import { IANAZone } from "luxon";
import { z } from "zod";
import { dec, nonNegativeDecimal, positiveDecimal } from "../decimal";
import { proseSchema, symbolSchema } from "../names";
import type { Stage, Unit } from "../verdict";

export const MAX_MANDATE_SYMBOLS = 1000;

const numberUpTo = (most: number): z.ZodType<number, string | number> =>
  nonNegativeDecimal.transform(Number).refine((value) => value <= most, `must be at most ${most}`);
const seconds = numberUpTo(315_360_000);
const days = numberUpTo(36_500);
const count = numberUpTo(1_000_000).refine(Number.isInteger, "must be a whole number");

export const mandateSchema = z.strictObject({
  symbols: z
    .array(symbolSchema)
    .max(MAX_MANDATE_SYMBOLS)
    .transform((symbols) => [...new Set(symbols)])
    .describe("What may be entered."),
  instructions: proseSchema(20_000).optional().describe("Text for the model. It has no authority."),
  timezone: z
    .string()
    .refine((zone) => IANAZone.isValidZone(zone), "expected a time zone such as America/New_York")
    .default("UTC")
    .describe("Where the trading day starts."),
  onBreach: z.enum(["reject", "resize"]).default("reject").describe("What happens to an entry that breaks a size rule."),
  allowShort: z.boolean().default(false).describe("Whether a sale may open a short position."),
  maxOrderNotional: nonNegativeDecimal.optional().describe("The most that one entry may be worth."),
  maxPositionQty: nonNegativeDecimal.optional().describe("The largest quantity per symbol, counting open orders."),
  maxPositionNotional: nonNegativeDecimal.optional().describe("The largest value per symbol, counting open orders."),
  maxConcentrationPct: nonNegativeDecimal.optional().describe("One position's largest share of equity, in percent."),
  maxSizeAfterLosses: z
    .strictObject({ losses: count.refine((losses) => losses >= 1, "must be at least 1"), multiple: positiveDecimal })
    .optional()
    .describe("After that many losing trades in a row, a position may be worth at most this multiple of the median trade."),
  maxOpenOrders: count.optional().describe("The most orders open at once, whoever placed them."),
  maxEntriesPerWeek: count.optional().describe("The most entries in any 7 × 24 hours."),
  maxDailyLoss: nonNegativeDecimal.optional().describe("A larger fall in equity within a day stops entries until the next."),
  maxDrawdown: nonNegativeDecimal.optional().describe("A larger fall from the highest equity stops entries until resumed."),
  approvalNotional: nonNegativeDecimal
    .optional()
    .describe(
      "At or above this, an entry waits for a person. The last hour's unapproved entries in that symbol and side count too.",
    ),
  approvalTtlSeconds: seconds.default(900).describe("How long a held order waits."),
  requireStop: z.boolean().default(false).describe("Whether every entry needs a stop loss."),
  stopRangeBps: z
    .tuple([nonNegativeDecimal, nonNegativeDecimal])
    .refine(([least, most]) => dec(least).lte(most), {
      error: "the minimum is above the maximum",
      when: ({ issues }) => issues.length === 0,
    })
    .optional()
    .describe("The least and most distance of a stop on the losing side, in basis points."),
  maxPriceMoveBps: nonNegativeDecimal.optional().describe("How far the mid may move, either way, after the snapshot."),
  priceCollarBps: nonNegativeDecimal.optional().describe("How far a limit price may be through the quote."),
  minHoldDays: days.optional().describe("How long a position is held before the agent may reduce it."),
  stopLossOverridePct: nonNegativeDecimal.optional().describe("A loss of this many percent waives the holding period."),
  flipCooldownDays: days.optional().describe("How long after an exit the symbol may not be entered, on either side."),
  duplicateWindowSeconds: seconds.optional().describe("The same entry under a new request id is refused for this long."),
  maxQuoteAgeSeconds: seconds.default(60).describe("An older quote is stale."),
  maxPortfolioAgeSeconds: seconds.default(120).describe("An older portfolio view is stale."),
  maxSnapshotAgeSeconds: seconds.default(300).describe("An older snapshot cannot support an entry."),
  settleGraceSeconds: seconds.default(30).describe("How long the venue may take to show an order or a fill."),
});

export type Mandate = z.output<typeof mandateSchema>;
export type MandateInput = z.input<typeof mandateSchema>;

export type MandateKey = keyof Mandate;
export const MANDATE_KEYS = Object.keys(mandateSchema.shape) as MandateKey[];

export interface Reason {
  /** The rule's name, which reads well whether it passed or failed. */
  label: string;
  /** What went wrong, as a clause. */
  failure: string;
  /** What the agent can do next. */
  advice: string;
  stage: Stage;
  /** Of the check's `actual` and `limit`. */
  unit: Unit;
}

const reason = (stage: Stage, unit: Unit, label: string, failure: string, advice: string): Reason => ({
  label,
  failure,
  advice,
  stage,
  unit,
});

const RETAKE = "Take a new snapshot and decide again.";
const WAIT = "Wait, then take a new snapshot.";
const SMALLER = "The snapshot's capacity gives the largest size that passes.";
const ONLY_REDUCE = "Positions can still be reduced.";

/** The one table of reason codes: it words the console, the replies to agents and the docs. */
// biome-ignore format: one reason a line reads as the table that it is
export const RULES = {
  snapshot_unknown: reason("state", "text", "Snapshot exists", "it names no known snapshot", "Take a snapshot and send its id as snapshotId."),
  snapshot_foreign: reason("state", "text", "Snapshot is this account's", "its snapshot belongs to another account", "Take a snapshot of this account."),
  unsupported_order: reason("model", "text", "Order is supported", "the venue cannot take the order as written", "Correct the order and send it under a new request id."),
  min_hold: reason("mandate", "days", "Holding period", "the position has not been held long enough", "Wait until the holding period is over."),
  no_position: reason("model", "qty", "Position exists", "there is no position to act on", RETAKE),
  protective_stop: reason("policy", "qty", "Position keeps its stop", "it would leave a position without its stop", "Move the stop with set_stop, or close the position."),
  order_not_open: reason("model", "text", "Order is open", "the order is not open", "There is nothing left to cancel."),
  snapshot_expired: reason("state", "seconds", "Snapshot age", "the snapshot was too old", RETAKE),
  mandate_changed: reason("mandate", "text", "Mandate version", "the mandate changed after the snapshot", RETAKE),
  halted: reason("mandate", "text", "Account not halted", "an operator has halted the account", `Only an operator can resume it. ${ONLY_REDUCE}`),
  symbol_not_allowed: reason("mandate", "text", "Symbol in mandate", "the mandate does not list the symbol", "Choose one of the mandate's symbols."),
  symbol_halted: reason("execution", "text", "Symbol tradable", "the venue has halted the symbol", WAIT),
  market_closed: reason("execution", "text", "Market open", "the market was closed", "Take a new snapshot once it opens."),
  price_moved: reason("state", "bps", "Price move since snapshot", "the price moved too far after the snapshot", RETAKE),
  price_collar: reason("policy", "bps", "Limit price collar", "the limit price is too far through the quote", "Use a limit price nearer the quote."),
  stop_required: reason("policy", "text", "Stop attached", "it has no stop loss", "Add a stopLoss."),
  stop_out_of_range: reason("policy", "bps", "Stop distance", "the stop is on the wrong side or outside the allowed range", "Put the stop on the losing side, within stopRangeBps."),
  open_orders: reason("policy", "count", "Open orders", "too many orders would be open", "Cancel an order, or wait for one to end."),
  entry_frequency: reason("policy", "count", "Entries this week", "the week's entries are used up", `Wait until an earlier entry is 7 days old. ${ONLY_REDUCE}`),
  daily_loss: reason("policy", "money", "Daily loss", "the daily loss limit was passed", `Entries reopen on the next trading day. ${ONLY_REDUCE}`),
  drawdown: reason("policy", "money", "Drawdown", "the drawdown limit was passed", `Only an operator can resume the account. ${ONLY_REDUCE}`),
  flip_cooldown: reason("mandate", "days", "Cooldown after exit", "the symbol is cooling down after an exit", "Wait until the cooldown is over."),
  duplicate_order: reason("policy", "seconds", "Not a duplicate", "the same order was just sent under another request id", "To retry an order, repeat its first request id."),
  quote_missing: reason("state", "text", "Quote usable", "the quote was missing, zero or crossed", WAIT),
  quote_stale: reason("state", "seconds", "Quote age", "the quote was stale", WAIT),
  portfolio_unavailable: reason("state", "text", "Portfolio readable", "the portfolio could not be read", WAIT),
  portfolio_stale: reason("state", "seconds", "Portfolio age", "the portfolio view was stale", WAIT),
  portfolio_unreconciled: reason("state", "text", "Portfolio reconciled", "the portfolio and the fills disagreed", WAIT),
  order_unresolved: reason("execution", "count", "Unknown orders", "the fate of an earlier order was unknown", `Do not send it again under a new id. ${WAIT}`),
  venue_unavailable: reason("execution", "text", "Venue readable", "the market's state could not be read", WAIT),
  order_notional: reason("policy", "money", "Order value", "the order is worth more than the limit", SMALLER),
  position_quantity: reason("policy", "qty", "Position quantity", "the position would pass its quantity limit", SMALLER),
  position_notional: reason("policy", "money", "Position value", "the position would pass its value limit", SMALLER),
  concentration: reason("policy", "percent", "Share of equity", "the position would be too large a share of equity", SMALLER),
  insufficient_capital: reason("policy", "money", "Capital needed", "there is not enough capital available", SMALLER),
  short_not_allowed: reason("mandate", "qty", "No short position", "it would open a short position", "Sell no more than is held, or use close."),
  size_after_losses: reason("policy", "money", "Size after losses", "the position is too large after a losing streak", SMALLER),
  below_minimum: reason("policy", "qty", "Smallest order", "less than one step is left to send", SMALLER),
  approval_required: reason("policy", "money", "Approval threshold", "it needs a person's approval", "Repeat the same request to see how it stands. Do not send it under a new id."),
  approval_declined: reason("policy", "text", "Approved", "an operator declined it", "Do not send it again unchanged."),
  approval_expired: reason("policy", "text", "Approved in time", "nobody approved it in time", RETAKE),
} as const satisfies Record<string, Reason>;

export type ReasonCode = keyof typeof RULES;
export const REASON_CODES = Object.keys(RULES) as [ReasonCode, ...ReasonCode[]];
