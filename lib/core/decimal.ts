import BigJs from "big.js";
import { z } from "zod";

/** Our own constructor, so that no other user of big.js changes how we round or print. */
const Exact = BigJs();
Exact.DP = 30;
Exact.RM = BigJs.roundDown;
Exact.NE = -1_000_000;
Exact.PE = 1_000_000;

export type Decimal = BigJs;
/** A decimal as it is kept on the wire and on disk. */
export type DecimalText = string;
export type DecimalLike = Decimal | DecimalText | number;

export const dec = (value: DecimalLike): Decimal => new Exact(value);
export const ZERO: Decimal = dec(0);
const BPS_PER_UNIT = 10_000;

export function text(value: DecimalLike): DecimalText {
  const exact = dec(value);
  return exact.eq(ZERO) ? "0" : exact.toString();
}

/** For figures that are shown and never compared, such as a ratio beside its limit. */
export const rounded = (value: Decimal, places = 2): DecimalText => text(value.round(places, BigJs.roundHalfUp));

export const sum = (values: readonly DecimalLike[]): Decimal => values.reduce<Decimal>((total, value) => total.plus(value), ZERO);
export const min = (a: Decimal, b: Decimal): Decimal => (a.lte(b) ? a : b);
export const max = (a: Decimal, b: Decimal): Decimal => (a.gte(b) ? a : b);
export const floorToStep = (qty: Decimal, step: DecimalLike): Decimal => qty.minus(qty.mod(step));
export const bpsOf = (value: Decimal, bps: DecimalLike): Decimal => value.times(bps).times("0.0001");
export const inBps = (part: Decimal, whole: Decimal): Decimal => part.times(BPS_PER_UNIT).div(whole);

export function median(values: readonly Decimal[]): Decimal | null {
  const sorted = values.toSorted((a, b) => a.cmp(b));
  const upper = sorted[Math.floor(sorted.length / 2)];
  const lower = sorted[Math.floor((sorted.length - 1) / 2)];
  return upper && lower ? upper.plus(lower).times("0.5") : null;
}

/** Stands in where the venue did not say: with it, any quantity counts as a position. */
export const SMALLEST_STEP: DecimalText = "0.000000000000000001";

export const MAX_DECIMAL_DIGITS = 18;
const SPELLING = /^[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})(e[+-]?\d{1,2})?$/i;
const WITHIN_DIGITS = new RegExp(`^-?\\d{1,${MAX_DECIMAL_DIGITS}}(\\.\\d{1,${MAX_DECIMAL_DIGITS}})?$`);

/** A string, or a JSON number read by its shortest spelling. The output has one spelling per value. */
export const decimalSchema = z
  .union([z.string(), z.number()], { error: "expected a decimal number" })
  .transform((input, context): DecimalText => {
    const spelling = String(input).trim();
    const value = SPELLING.test(spelling) ? text(spelling.replace(/^\+/, "")) : null;
    if (value !== null && WITHIN_DIGITS.test(value)) return value;
    context.addIssue({
      code: "custom",
      message: `expected a decimal number such as 12.5, with at most ${MAX_DECIMAL_DIGITS} digits on each side of the point`,
    });
    return z.NEVER;
  });
export const positiveDecimal = decimalSchema.refine((value) => dec(value).gt(0), "must be greater than 0");
export const nonNegativeDecimal = decimalSchema.refine((value) => dec(value).gte(0), "must not be negative");
