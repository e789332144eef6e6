import { IANAZone } from "luxon";
import { z } from "zod";
import { dec, nonNegativeDecimal, positiveDecimal } from "../decimal";
import { proseSchema, symbolSchema } from "../names";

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
