import { z } from "zod";
import { accountParamsSchema } from "./account-summary";
import { agentCallsSchema } from "./connect/calls";
import { EVALUATION_LIVE_QUERIES } from "./evaluations/live";
import { facetParamsSchema } from "./facets";
import { FLAG_LIVE_QUERIES } from "./flags/live";
import { holdIdSchema, holdQueueSchema } from "./holds";
import { decisionFilterSchema } from "./list-decisions";
import { MEMORY_LIVE_QUERIES } from "./memory/live";
import { modelPieceSchema } from "./model-text";
import { attentionSchema, overviewSchema } from "./overview-params";
import { accountFilterSchema } from "./page-accounts";
import { recomputeSchema } from "./recompute";
import { reconciliationFilterSchema } from "./reconciliation";
import type { QueryName } from "./registry";

/** The queries that a browser may ask for directly, each with the schema of its params. */
export const LIVE_QUERIES = {
  countHolds: z.strictObject({}),
  listHolds: holdQueueSchema,
  readHold: holdIdSchema,
  readTimestamps: z.strictObject({}),
  readUnwatched: z.strictObject({}),
  readPublishing: z.strictObject({}),
  listWebhooks: z.strictObject({}),
  readAccountSummary: accountParamsSchema,
  listAgentCalls: agentCallsSchema,
  pageAccounts: accountFilterSchema,
  listDrawdownLatches: z.strictObject({}),
  readReconciliation: reconciliationFilterSchema,
  listDecisions: decisionFilterSchema,
  listChoices: facetParamsSchema,
  readModelPiece: modelPieceSchema,
  recompute: recomputeSchema,
  readAttention: attentionSchema,
  readOverview: overviewSchema,
  ...EVALUATION_LIVE_QUERIES,
  ...FLAG_LIVE_QUERIES,
  ...MEMORY_LIVE_QUERIES,
} satisfies Partial<Record<QueryName, z.ZodType>>;

export type LiveName = keyof typeof LIVE_QUERIES;
