import { z } from "zod";
import { accountParamsSchema } from "./account-summary";
import { facetParamsSchema } from "./facets";
import { holdIdSchema, holdQueueSchema } from "./holds";
import { decisionFilterSchema } from "./list-decisions";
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
  listWebhooks: z.strictObject({}),
  readAccountSummary: accountParamsSchema,
  pageAccounts: accountFilterSchema,
  listDrawdownLatches: z.strictObject({}),
  readReconciliation: reconciliationFilterSchema,
  listDecisions: decisionFilterSchema,
  listChoices: facetParamsSchema,
  readModelPiece: modelPieceSchema,
  recompute: recomputeSchema,
  readAttention: attentionSchema,
  readOverview: overviewSchema,
} satisfies Partial<Record<QueryName, z.ZodType>>;

export type LiveName = keyof typeof LIVE_QUERIES;
