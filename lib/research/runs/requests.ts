import { z } from "zod";
import { labelSchema } from "@/lib/core/names";
import { TIMEFRAME_MS, type Timeframe } from "../bars/bar";

export const MAX_BARS_FILE_CHARACTERS = 32 * 1024 * 1024;

const timeframeSchema = z.enum(Object.keys(TIMEFRAME_MS) as [Timeframe, ...Timeframe[]]);

/** Bars from Binance, or the text of a CSV file. It never names a path: a request must not read the server's files. */
export const barsSourceSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("binance"), symbol: labelSchema, timeframe: timeframeSchema, days: z.number().int().min(1) }),
  z.strictObject({
    kind: z.literal("file"),
    name: z.string().min(1).max(255),
    text: z.string().max(MAX_BARS_FILE_CHARACTERS),
    symbol: labelSchema.optional(),
    timeframe: timeframeSchema.optional(),
    timezone: z.string().max(80).optional(),
  }),
]);
export type BarsSource = z.output<typeof barsSourceSchema>;
