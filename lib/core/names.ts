import { z } from "zod";

/** Names become keys of plain objects, where `constructor` and its like already mean something. */
const isFreeKey = (name: string): boolean => !(name in Object.prototype);

/**
 * Beyond ASCII, only the letters and digits that can be seen. Some letters, such as the Hangul filler, are blank. A full-width
 * ＡＡＰＬ, as an East Asian keyboard types it, would pass for AAPL and be another symbol.
 */
const isVisible = (name: string): boolean => /^(?:[ -~]|(?![\p{Default_Ignorable_Code_Point}Ａ-ｚ])[\p{L}\p{N}])*$/u.test(name);

/** An asset or a pair as Binance writes it, such as BTCUSDT or 币安人生USDT. */
export const isTicker = (name: string, maxLength: number): boolean =>
  name.length >= 2 && name.length <= maxLength && /^[A-Z0-9\u0080-\uffff]+$/.test(name) && isVisible(name);

// The pattern is published in JSON schemas, many of whose readers do not know Unicode's classes.
export const symbolSchema = z
  .string()
  .regex(/^[A-Za-z0-9@#.^\u0080-\uffff][A-Za-z0-9 ._/:@#^+=!&\u0080-\uffff-]{0,39}$/, {
    error: "expected a symbol of at most 40 characters, such as AAPL or BTC/USD",
    abort: true,
  })
  .refine(
    isVisible,
    "expected a symbol such as AAPL or BTC/USD, with only letters and digits beyond ASCII, and no full-width A to Z",
  )
  .refine((symbol) => isFreeKey(symbol) && symbol === symbol.trim(), "is not a usable symbol");

const idSchema = z
  .string()
  .regex(/^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/, "expected at most 64 letters, digits, dots, dashes or underscores");

export const accountIdSchema = idSchema.refine(isFreeKey, "is not a usable account id");

/** The console's pages at /accounts/new and /history/import would hide accounts of those names. */
export const newAccountIdSchema = accountIdSchema.refine(
  (id) => id !== "new" && id !== "import",
  "is the address of a page; choose another",
);

export const groupNameSchema = idSchema.refine(isFreeKey, "is not a usable group name");

/** The console's page for a new group would hide one of that name. */
export const newGroupNameSchema = groupNameSchema.refine((name) => name !== "new", "is the address of a page; choose another");

/** A short name of the caller's choosing: a request id, a strategy, a model. */
export const labelSchema = z
  .string()
  .min(1)
  .max(128)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not hold control characters");

/** Free text. Half of a surrogate pair has no UTF-8 or RFC 8785 form, so it could not be hashed. */
export const proseSchema = (maxCharacters: number): z.ZodString =>
  z
    .string()
    .max(maxCharacters, `is longer than the limit of ${maxCharacters} characters`)
    .overwrite((value) => value.replace(/\p{Cs}/gu, "\uFFFD"));

export const EVIDENCE_LEVELS = ["simulation", "replay", "paper", "shadow", "live"] as const;
export type EvidenceLevel = (typeof EVIDENCE_LEVELS)[number];

export const momentSchema = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], {
    error: "expected a date or a time with its zone, such as 2026-03-02 or 2026-03-02T15:00:00Z",
  })
  .transform((time) => new Date(time).toISOString());
