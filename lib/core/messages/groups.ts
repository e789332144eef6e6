import { z } from "zod";
import { EVIDENCE_LEVELS } from "../names";
import { HALT_LEVELS } from "../world/world";

const amount = z.string();
const assetExposure = z.object({ asset: z.string(), long: amount, short: amount });
const assetRoom = assetExposure.extend({
  short: amount.nullable().describe("Null unless one of the caller's members may short."),
});

/** Why a figure may be wrong: how many of the accounts behind it are in each kind of doubt. */
export const doubtCountsSchema = z.object({
  unread: z.int().describe("Accounts with no fresh, reconciled read. They count as they were last read, if they ever were."),
  unpriced: z.int().describe("Accounts with a position or order that has no current price. It counts at its last, or its cost."),
  unexplained: z.int().describe("Accounts whose cash fell today with no explanation. That counts as a loss."),
});
export type DoubtCounts = z.output<typeof doubtCountsSchema>;

const OF_A_LEAVER = "Null where it has no limit and may be the loss of a former member that the caller lacks.";

const groupFiguresSchema = z.object({
  size: z.int(),
  evidence: z.array(z.enum(EVIDENCE_LEVELS)).describe("The levels of the members."),
  equity: amount,
  dayResult: amount.nullable().describe(`In the group's trading day, net of transfers, joining and leaving. ${OF_A_LEAVER}`),
  drawdown: amount.nullable().describe(OF_A_LEAVER),
  long: amount.describe("Positions and open entries."),
  short: amount,
  assets: z.array(assetExposure).describe("Of each asset that has a limit."),
  doubts: doubtCountsSchema,
});
export type GroupFigures = z.output<typeof groupFiguresSchema>;

const limitsSchema = z.object({
  maxGrossExposure: amount.optional(),
  maxAssetExposure: z.record(z.string(), amount).optional(),
  assets: z.record(z.string(), z.array(z.string())).optional(),
  maxDailyLoss: amount.optional(),
  maxDrawdown: amount.optional(),
  timezone: z.string(),
  par: z.array(z.string()).optional(),
});

const WHOLE_ONLY = "Null for an agent, and for a caller who lacks a member.";

export const groupSummarySchema = z.object({
  name: z.string(),
  version: z.int(),
  currency: z.string(),
  halt: z.enum(HALT_LEVELS).nullable(),
  latches: z.object({ dailyLoss: z.boolean(), drawdown: z.boolean() }),
  accounts: z.array(z.string()).describe("The members that are the caller's own."),
  allRead: z.boolean().describe("Whether every member has had a fresh, reconciled read. If not, the others' entries abstain."),
  unread: z
    .array(z.object({ account: z.string(), readAt: z.string().nullable() }))
    .describe("The caller's own members that have had none, each with its last since it joined."),
  room: z
    .object({
      grossExposure: amount.nullable(),
      assets: z.array(assetRoom),
      dailyLoss: amount.nullable(),
      drawdown: amount.nullable(),
    })
    .describe("What is left under each limit: null where there is no limit, and negative past one."),
  limits: limitsSchema.nullable().describe(WHOLE_ONLY),
  figures: groupFiguresSchema.nullable().describe(WHOLE_ONLY),
});
export type GroupSummary = z.output<typeof groupSummarySchema>;
