import { z } from "zod";
import { bpsOf, dec, text } from "@/lib/core/decimal";
import { symbolSchema } from "@/lib/core/names";
import type { IsoTime } from "@/lib/core/time";
import type { CashMove, Fill, StatedFee } from "@/lib/core/venue-read";
import { amount, isCrypto, symbolOf, time } from "./wire";

const word = z.string().nullish().catch(null);

/** Any activity but a fill or a split. A field that cannot be read counts as missing, so that it never holds up the fills. */
export const cashLineSchema = z.object({
  activity_type: z.string().refine((type) => type !== "FILL" && type !== "SPLIT"),
  id: z.string(),
  date: time.nullish().catch(null),
  created_at: time.nullish().catch(null),
  net_amount: amount.nullish().catch(null),
  qty: amount.nullish().catch(null),
  symbol: symbolSchema.nullish().catch(null),
  description: word,
  status: word,
});
export type CashLine = z.output<typeof cashLineSchema>;

const named = (kind: CashMove["kind"], label: string, ...types: string[]) =>
  types.map((type) => [type, { kind, label }] as const);

/**
 * Any other type moves securities (MA, REORG, SPIN, ACATS, JNLS, FOPT, the options' types), or is unknown. Its cash may be the
 * price of a position, which is neither a transfer nor a charge, so it is left for reconciling to find.
 */
const MOVES = new Map([
  ...named("transfer", "deposit", "CSD", "CSR"),
  ...named("transfer", "withdrawal", "CSW"),
  ...named("transfer", "account transfer", "ACATC"),
  ...named("transfer", "journal", "JNL", "JNLC"),
  ...named("charge", "fee", "FEE", "DIVFEE", "PTC"),
  ...named("charge", "rebate", "PTR"),
  ...named("charge", "interest", "INT"),
  ...named("charge", "dividend", "DIV", "DIVCGL", "DIVCGS", "DIVROC", "DIVTXEX", "CGD"),
  ...named("charge", "tax withheld", "DIVFT", "DIVNRA", "DIVTW", "DIVWH", "INTNRA", "INTTW", "WH"),
]);

/** Alpaca lists a crypto fee under either type. */
export const isCryptoFee = ({ activity_type: type, description }: Pick<CashLine, "activity_type" | "description">): boolean =>
  type === "CFEE" || (type === "FEE" && /^Coin Pair Transaction Fee/i.test(description ?? ""));

/** `held` are the symbols of the positions, which tell `BTCUSD` from a stock. */
export function cashMovesOf(line: CashLine, at: IsoTime, held: readonly string[]): CashMove[] {
  const { id, net_amount: net, status } = line;
  const meaning = MOVES.get(line.activity_type);
  if (!meaning || !net || dec(net).eq(0) || isCryptoFee(line) || status === "pending") return [];
  const symbol = held.find((each) => each.replace("/", "") === line.symbol) ?? line.symbol;
  const move: CashMove = { ...meaning, id, at, amount: net, ...(symbol && meaning.kind === "charge" && { symbol }) };
  if (status !== "canceled") return [move];
  // It may have been booked before it was cancelled. With its reversal, it comes to nothing either way.
  return [move, { ...move, id: `${id}-canceled`, amount: text(dec(net).neg()), label: `${meaning.label}, cancelled` }];
}

export function statedFeesOf(line: CashLine, at: IsoTime): StatedFee[] {
  if (!isCryptoFee(line) || line.status === "canceled") return [];
  const { id, symbol, qty, net_amount: net } = line;
  if (symbol && dec(qty ?? 0).lt(0))
    return [{ id, at, amount: text(dec(qty ?? 0).neg()), symbol: symbolOf({ symbol, asset_class: "crypto" }) }];
  return net && dec(net).lt(0) ? [{ id, at, amount: text(dec(net).neg()) }] : [];
}

/** A taker's rate in the first tier. */
const HIGHEST_CRYPTO_BPS = 25;
const COIN_PLACES = 9;
const ROUND_UP = 3;

/** A crypto trade pays out of what it receives, at a rate that its fill does not state. A stock's fees are charges. */
export function estimatedFeeOf({
  symbol,
  side,
  qty,
  price,
}: Omit<Fill, "fee">): Pick<Fill, "fee" | "feeInAsset" | "feeEstimated"> {
  if (isCrypto(symbol) && side === "buy")
    return { fee: "0", feeInAsset: text(bpsOf(dec(qty), HIGHEST_CRYPTO_BPS).round(COIN_PLACES, ROUND_UP)), feeEstimated: true };
  if (!symbol.endsWith("/USD")) return { fee: "0" };
  return { fee: text(bpsOf(dec(qty).times(price), HIGHEST_CRYPTO_BPS).round(2, ROUND_UP)), feeEstimated: true };
}
