import { z } from "zod";
import { agentCallsSchema } from "@/lib/features/access/agent-calls";
import { accountParamsSchema } from "@/lib/features/accounts/account-summary";
import { cashMovesSchema } from "@/lib/features/accounts/cash-moves";
import { closingParamsSchema, groupStopsSchema, haltScopeSchema } from "@/lib/features/accounts/halts";
import { accountFilterSchema } from "@/lib/features/accounts/list-accounts";
import { reconciliationFilterSchema } from "@/lib/features/accounts/reconciliation";
import { holdIdSchema, holdQueueSchema } from "@/lib/features/decisions/holds";
import { facetParamsSchema } from "@/lib/features/decisions/list/facets";
import { decisionFilterSchema } from "@/lib/features/decisions/list/list-decisions";
import { modelPieceSchema } from "@/lib/features/decisions/trace/model-text";
import { recomputeSchema } from "@/lib/features/decisions/trace/readable-decision";
import { breakdownSchema, fundCurveSchema, fundSchema, groupParamsSchema } from "@/lib/features/fund/params";
import { attentionSchema, overviewSchema } from "@/lib/features/overview/params";
import type { QueryName } from "./queries";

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
  listCashMoves: cashMovesSchema,
  listAgentCalls: agentCallsSchema,
  pageAccounts: accountFilterSchema,
  listDrawdownLatches: z.strictObject({}),
  readStops: haltScopeSchema,
  readGroupStops: groupStopsSchema,
  readClosing: closingParamsSchema,
  readReconciliation: reconciliationFilterSchema,
  listDecisions: decisionFilterSchema,
  listChoices: facetParamsSchema,
  readModelPiece: modelPieceSchema,
  recompute: recomputeSchema,
  readAttention: attentionSchema,
  readOverview: overviewSchema,
  readFund: fundSchema,
  readGroup: groupParamsSchema,
  readBreakdown: breakdownSchema,
  readFundCurve: fundCurveSchema,
} satisfies Partial<Record<QueryName, z.ZodType>>;

export type LiveName = keyof typeof LIVE_QUERIES;
