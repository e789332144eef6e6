import { z } from "zod";
import { SIDES } from "@/lib/core/action";
import { TYPES_BY_KIND } from "@/lib/core/messages/activity";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { ORDER_STATUSES } from "@/lib/core/order";
import { BREAK_KINDS } from "@/lib/core/state/account-state";
import { HALT_LEVELS } from "@/lib/core/world/world";

const text = z.string();
const maybe = text.nullable();
const ofPerson = maybe.describe("Null for an agent key.");
const label = { evidence: z.enum(EVIDENCE_LEVELS), currency: text };

export const fillRecordSchema = z.object({
  id: text.describe("The venue's id, which is unique in the account."),
  seq: z.int().describe("Of the event that booked it."),
  at: text.describe("By the venue's clock."),
  account: text,
  ...label,
  type: z.enum([...TYPES_BY_KIND.fill, ...TYPES_BY_KIND.stop_out]),
  symbol: text,
  side: z.enum(SIDES),
  qty: text,
  price: text,
  fee: text.describe("In `currency`."),
  feeInAsset: maybe.describe("A fee that was taken from the position, in its own units."),
  feeIn: z.object({ symbol: text, qty: text }).nullable().describe("A fee that was paid from another holding."),
  feeEstimated: z.boolean(),
  history: z.boolean().describe("A figure that was taken from the venue already held it, so booking it moved nothing."),
  decisionId: maybe.describe("Of its order, or of the entry or `set_stop` that placed its leg."),
  tradeId: maybe.describe("Of the trade that it closed."),
  net: maybe.describe("Of that trade."),
});
export type FillRecord = z.output<typeof fillRecordSchema>;

export const tradeRecordSchema = z.object({
  id: text,
  account: text,
  ...label,
  origin: z.enum(["gate", "file", "sync", "reported"]),
  symbol: text,
  direction: z.enum(["long", "short"]),
  openedAt: maybe,
  closedAt: text,
  peakQty: maybe,
  entryPrice: maybe,
  exitPrice: maybe.describe("Null for a trade at the gate that was closed in parts."),
  size: maybe,
  net: text.describe("After charges, and every fee but `otherFees`."),
  charges: maybe,
  feeEstimated: z.boolean(),
  otherFees: z.record(text, text).describe("By currency."),
  r: z.number().nullable().describe("Net over the amount at risk, where a stop is known."),
  strategy: maybe,
  decisionId: maybe.describe("The decision that opened it."),
});
export type TradeRecord = z.output<typeof tradeRecordSchema>;

export const breakRecordSchema = z.object({
  seq: z.int(),
  at: text,
  account: text,
  ...label,
  kind: z.enum(BREAK_KINDS),
  symbol: maybe,
  ours: maybe,
  theirs: maybe,
  summary: text,
  decisionId: maybe,
  status: z.enum(["open", "acknowledged"]),
  acknowledgedAt: maybe,
  acknowledgedBy: ofPerson,
  note: ofPerson,
});
export type BreakRecord = z.output<typeof breakRecordSchema>;

const haltSchema = z.object({ level: z.enum(HALT_LEVELS), at: text, by: ofPerson });
const latchesSchema = z.object({ dailyLoss: z.boolean(), drawdown: z.boolean() });

export const accountRecordSchema = z.object({
  id: text,
  venue: text,
  ...label,
  equity: maybe.describe("At the last stored reading. Null before the first."),
  equityAt: maybe,
  agreement: text.describe("`reconciled` when the ledger agrees with the venue."),
  mandateVersion: z.int(),
  halt: haltSchema.extend({ note: ofPerson }).nullable().describe("The account's own. A group's is in `groups`."),
  latches: latchesSchema,
  groups: z.array(z.object({ name: text, halt: haltSchema.nullable(), latches: latchesSchema })),
  entryBlockers: z.array(text).describe("The reason codes that withheld every entry at the last read of the venue."),
  openPositions: z.int(),
  openOrders: z.int(),
  unknownOrders: z.int(),
});
export type AccountRecord = z.output<typeof accountRecordSchema>;

export const accountDetailSchema = accountRecordSchema.extend({
  cash: maybe.describe("On a margin account, the collateral."),
  dayStartEquity: maybe,
  peakEquity: maybe,
  marginCalledAt: maybe,
  unpriced: z.array(text).describe("The positions that had no usable quote at the last read."),
  positions: z.array(
    z.object({
      symbol: text,
      qty: text.describe("Below zero for a short."),
      avgCost: text,
      mark: maybe,
      value: maybe,
      unrealised: maybe,
      liquidationPrice: maybe,
      stops: z.array(z.object({ price: text, qty: text })),
      unprotected: z.boolean(),
    }),
  ),
  orders: z.array(
    z.object({
      decisionId: text,
      symbol: text,
      side: z.enum(SIDES),
      qty: text,
      filledQty: text,
      limitPrice: maybe,
      status: z.enum(ORDER_STATUSES),
    }),
  ),
  outsideOrders: z
    .array(z.object({ venueOrderId: text, symbol: text, side: z.enum(SIDES), unfilledQty: text, limitPrice: maybe }))
    .describe("Open orders that the gate did not place."),
});
export type AccountDetail = z.output<typeof accountDetailSchema>;
