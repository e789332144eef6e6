import { z } from "zod";
import { accountIdSchema, EVIDENCE_LEVELS, groupNameSchema } from "@/lib/core/names";

/** Pages count from 1. One out of range means the nearest. */
const pageSchema = z.int();

const scopeSchema = z.union([
  z.strictObject({ group: groupNameSchema }),
  z.strictObject({ evidence: z.enum(EVIDENCE_LEVELS), currency: z.string().max(64) }),
]);
/** A group, or the viewer's accounts of one evidence level and currency. */
export type FundScope = z.output<typeof scopeSchema>;

export const fundSchema = z.strictObject({ groupPage: pageSchema });
export type FundParams = z.output<typeof fundSchema>;

export const groupParamsSchema = z.strictObject({ group: groupNameSchema });

export const MAX_ASSET_LENGTH = 128;

export const breakdownSchema = z.strictObject({
  scope: scopeSchema,
  /** Keeps the accounts to those that hold it. */
  asset: z.string().max(MAX_ASSET_LENGTH).nullable(),
  assetPage: pageSchema,
  accountPage: pageSchema,
});
export type BreakdownParams = z.output<typeof breakdownSchema>;

export const CURVE_RANGES = ["24h", "7d", "30d", "all"] as const;
export type CurveRange = (typeof CURVE_RANGES)[number];

export const fundCurveSchema = z.strictObject({ scope: scopeSchema, range: z.enum(CURVE_RANGES) });
export type FundCurveParams = z.output<typeof fundCurveSchema>;

const MAX_LISTED = 200;
export const DEFAULT_LISTED = 50;

export const groupFilterSchema = z.strictObject({
  account: accountIdSchema.optional().describe("Only the groups that it is in."),
  group: groupNameSchema.optional(),
  cursor: groupNameSchema.optional().describe("The `nextCursor` of the page before."),
  limit: z.coerce.number().int().min(1).max(MAX_LISTED).optional().describe(`${DEFAULT_LISTED} by default.`),
});
export type GroupFilter = z.output<typeof groupFilterSchema>;
