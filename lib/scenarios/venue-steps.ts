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
  quote: stepKind(quoteSchema.extend({ account, symbol: symbolSchema }), ({ desk }, quote) => desk.paper.setQuote(quote)),
  venue: stepKind(controlsSchema, ({ desk }, controls, id) => desk.paper.control(id, controls)),
  fill: stepKind(fillSchema, ({ desk }, { of, ...trade }, id) =>
    desk.paper.fill(
      id,
      of.requestId === undefined
        ? { ...trade, ...of }
        : { ...trade, clientOrderId: clientOrderIdOf(decisionIdFor(id, of.requestId)) },
    ),
  ),
  adjust: stepKind(
    z.strictObject({ account, cash: decimalSchema.optional(), positions: positionsSchema.optional() }),
    ({ desk }, adjustment, id) => desk.paper.adjust(id, adjustment),
  ),
  split: stepKind(z.strictObject({ account, symbol: symbolSchema, ratio: positiveDecimal }), ({ desk }, { symbol, ratio }) =>
    desk.paper.split(symbol, ratio),
  ),
  ledger: stepKind(z.strictObject({ account }), ({ desk }, _args, id) => desk.paper.ledger(id)),
};
