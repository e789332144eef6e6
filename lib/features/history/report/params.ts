import { z } from "zod";
import { accountIdSchema } from "@/lib/core/names";
import { TRADE_GROUPS, type TradeGroup } from "./selection";

const reportParamsSchema = z.strictObject({ account: accountIdSchema, currency: z.string().max(40).optional() });
export type ReportParams = z.output<typeof reportParamsSchema>;

export const tradesParamsSchema = reportParamsSchema.extend({
  group: z.enum(Object.keys(TRADE_GROUPS) as TradeGroup[]).optional(),
  symbol: z.string().max(200).optional(),
  hour: z.coerce.number().int().min(0).max(23).optional(),
  trade: z.string().max(400).optional(),
  order: z.enum(["newest", "worst"]).optional(),
  page: z.coerce.number().int().min(1).optional(),
});
export type TradesParams = z.output<typeof tradesParamsSchema>;
