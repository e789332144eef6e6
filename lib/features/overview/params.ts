import { z } from "zod";
import { EVIDENCE_LEVELS } from "@/lib/core/names";

export const RANGES = ["24h", "7d", "30d", "all"] as const;
export type Range = (typeof RANGES)[number];

export const overviewSchema = z.strictObject({
  range: z.enum(RANGES),
  /** Null, or a level that has no account, means the level nearest to real money that has one. */
  evidence: z.enum(EVIDENCE_LEVELS).nullable(),
  /** Of the accounts. One out of range means the nearest. */
  page: z.int(),
});
export type OverviewParams = z.output<typeof overviewSchema>;

export const attentionSchema = z.strictObject({});
