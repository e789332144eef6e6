import { z } from "zod";

/** Names become keys of plain objects, where `constructor` and its like already mean something. */
const isFreeKey = (name: string): boolean => !(name in Object.prototype);

export const symbolSchema = z
  .string()
  .regex(/^[A-Za-z0-9@#.^][A-Za-z0-9 ._/:@#^+=!&-]{0,39}$/, "expected a symbol of at most 40 characters, such as AAPL or BTC/USD")
  .refine((symbol) => isFreeKey(symbol) && symbol === symbol.trim(), "is not a usable symbol");

export const accountIdSchema = z
  .string()
  .regex(/^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/, "expected at most 64 letters, digits, dots, dashes or underscores")
  .refine(isFreeKey, "is not a usable account id");

/** The console's pages at /accounts/new and /history/import would hide accounts of those names. */
export const newAccountIdSchema = accountIdSchema.refine(
  (id) => id !== "new" && id !== "import",
  "is the address of a page; choose another",
);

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
