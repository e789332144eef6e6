import { z } from "zod";
import { nonNegativeDecimal } from "../decimal";
import { symbolSchema } from "../names";
import { SCOPE_KEYS } from "./scope";

const MAX_ASSETS = 200;
const MAX_SYMBOLS_PER_ASSET = 100;
const MAX_PAR_CURRENCIES = 20;

const byAsset = <Value extends z.ZodType>(value: Value, example: string): z.ZodRecord<typeof symbolSchema, Value> =>
  z
    .record(symbolSchema, value, `expected one entry for each asset, such as ${example}`)
    .refine((assets) => Object.keys(assets).length <= MAX_ASSETS, `may name at most ${MAX_ASSETS} assets`);

const assetsSchema = byAsset(
  z
    .array(symbolSchema, "expected a list of symbols")
    .max(MAX_SYMBOLS_PER_ASSET, `may list at most ${MAX_SYMBOLS_PER_ASSET} symbols`),
  "{BTC: [BTC/USD, XBT]}",
).superRefine((assets, context) => {
  const listedUnder = new Map<string, string>();
  for (const [asset, symbols] of Object.entries(assets)) {
    for (const symbol of symbols) {
      const other = listedUnder.get(symbol) ?? asset;
      if (other !== asset)
        context.addIssue({ code: "custom", path: [asset], message: `${symbol} is already listed under ${other}` });
      listedUnder.set(symbol, other);
    }
  }
});

export const groupLimitsSchema = z.strictObject({
  maxGrossExposure: nonNegativeDecimal
    .optional()
    .describe("The most that all members' positions and open entries may be worth together, long or short."),
  maxAssetExposure: byAsset(nonNegativeDecimal, "{BTC: 3000}")
    .optional()
    .describe("For each asset, the most that the members' positions and open entries on one side may be worth."),
  assets: assetsSchema.optional().describe("For each asset, its symbols. Any other symbol's asset is its text before a slash."),
  maxDailyLoss: nonNegativeDecimal
    .optional()
    .describe("A larger fall in the members' summed equity within a day stops every member's entries until the next."),
  maxDrawdown: nonNegativeDecimal
    .optional()
    .describe("A larger fall from the highest summed equity stops every member's entries until the group is resumed."),
  timezone: SCOPE_KEYS.timezone.schema.describe("Where the group's trading day starts."),
  par: z
    .array(z.string().regex(/^[A-Z0-9]{2,10}$/, "expected a currency such as USD"), "expected a list such as [USD, USDC]")
    .max(MAX_PAR_CURRENCIES, `may list at most ${MAX_PAR_CURRENCIES} currencies`)
    .optional()
    .describe("The currencies that the group counts one for one. Without it, the members must share a currency."),
});

export type GroupLimits = z.output<typeof groupLimitsSchema>;
export type GroupLimitsInput = z.input<typeof groupLimitsSchema>;

export function assetOf({ assets = {} }: Pick<GroupLimits, "assets">, symbol: string): string {
  return Object.keys(assets).find((asset) => assets[asset]?.includes(symbol)) ?? symbol.split("/", 1)[0] ?? symbol;
}

/** The text before a slash can be any word, even one that every object has. */
export const assetLimitOf = ({ maxAssetExposure = {} }: GroupLimits, asset: string): string | undefined =>
  Object.hasOwn(maxAssetExposure, asset) ? maxAssetExposure[asset] : undefined;
