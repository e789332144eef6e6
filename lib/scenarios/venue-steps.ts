import { z } from "zod";
import { SIDES } from "@/lib/core/action";
import { decimalSchema, nonNegativeDecimal, positiveDecimal } from "@/lib/core/decimal";
import { decisionIdFor } from "@/lib/core/decision-id";
import { symbolSchema } from "@/lib/core/names";
import { clientOrderIdOf } from "@/lib/core/order";
import { SUBMIT_FAULTS } from "@/lib/venues/paper/books";
import { account, name, type StepKind, stepKind } from "./step";

export const positionsSchema = z.record(symbolSchema, decimalSchema);

export const quoteSchema = z.strictObject({
  bid: decimalSchema.optional(),
  ask: decimalSchema.optional(),
  step: positiveDecimal.optional(),
  frozen: z.boolean().optional(),
  halted: z.boolean().optional(),
});

const controlsSchema = z.strictObject({
  account,
  submit: z.enum(SUBMIT_FAULTS).optional(),
  lookup: z.enum(["ok", "down"]).optional(),
  portfolio: z.enum(["ok", "down", "frozen"]).optional(),
  fills: z.enum(["auto", "manual"]).optional(),
  market: z.enum(["open", "closed", "down"]).optional(),
});

const fillSchema = z
  .strictObject({
    account,
    requestId: name.optional(),
    symbol: symbolSchema.optional(),
    side: z.enum(SIDES).optional(),
    qty: positiveDecimal,
    price: nonNegativeDecimal,
    fee: decimalSchema.optional(),
    feeInAsset: nonNegativeDecimal.optional(),
    id: name.optional(),
  })
  .transform(({ requestId, symbol, side, ...trade }, context) => {
    if (requestId !== undefined && symbol === undefined && side === undefined) return { ...trade, of: { requestId } };
    if (requestId === undefined && symbol !== undefined && side !== undefined) return { ...trade, of: { symbol, side } };
    context.addIssue({ code: "custom", message: "give either requestId, or symbol and side" });
    return z.NEVER;
  });

/** What the market and the venue do. */
export const VENUE_STEPS: Record<string, StepKind> = {
  quote: stepKind(quoteSchema.extend({ account, symbol: symbolSchema }), ({ venue }, quote) => venue.controls().setQuote(quote)),
  venue: stepKind(controlsSchema, ({ venue }, controls, id) => venue.controls().control(id, controls)),
  fill: stepKind(fillSchema, ({ venue }, { of, ...trade }, id) =>
    venue
      .controls()
      .fill(
        id,
        of.requestId === undefined
          ? { ...trade, ...of }
          : { ...trade, clientOrderId: clientOrderIdOf(decisionIdFor(id, of.requestId)) },
      ),
  ),
  adjust: stepKind(
    z.strictObject({ account, cash: decimalSchema.optional(), positions: positionsSchema.optional() }),
    ({ venue }, adjustment, id) => venue.controls().adjust(id, adjustment),
  ),
  split: stepKind(z.strictObject({ account, symbol: symbolSchema, ratio: positiveDecimal }), ({ venue }, { symbol, ratio }) =>
    venue.controls().split(symbol, ratio),
  ),
  ledger: stepKind(z.strictObject({ account }), ({ venue }, _args, id) => venue.controls().ledger(id)),
};
