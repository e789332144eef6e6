import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { listWebhooks } from "@/lib/notify/webhooks";
import { readAccountConfig } from "./account-state";
import { readAccountSummary } from "./account-summary";
import { AUDIT_PAGE_QUERIES } from "./audit/registry";
import { AUDIT_TRAIL_QUERIES } from "./audit-trail/registry";
import { readBundle, requireDecision } from "./bundle";
import { listAgentCalls } from "./connect/calls";
import { EVALUATION_QUERIES } from "./evaluations/registry";
import { readEvolutionLog } from "./evolution-log";
import { readExportPage } from "./export-page";
import { listChoices } from "./facets";
import { fixtureHistory, readFixtureRun } from "./fixture-runs";
import { readFixtureSource } from "./fixture-source";
import { FLAG_QUERIES } from "./flags/registry";
import { hasAccounts } from "./has-accounts";
import { HISTORY_QUERIES } from "./history/registry";
import { countHolds, listHolds, readHold } from "./holds";
import { listLimitTargets } from "./limit-targets";
import { listAccounts } from "./list-accounts";
import { listDecisions } from "./list-decisions";
import { readMandateHistory } from "./mandate-history";
import { MEMORY_QUERIES } from "./memory/registry";
import { readModelPiece, readModelText } from "./model-text";
import { readOverview } from "./overview";
import { readAttention } from "./overview-attention";
import { listDrawdownLatches, pageAccounts } from "./page-accounts";
import { recompute } from "./recompute";
import { readReconciliation } from "./reconciliation";
import { readReflections } from "./reflections/read-reflections";
import { RESEARCH_QUERIES } from "./research/registry";
import { listSavedViews } from "./saved-views";
import { readTimestamps } from "./timestamps";
import { readTrace } from "./trace";
import { tryMandate } from "./try-mandate";
import { readUnwatched } from "./unwatched";
import { readVitals } from "./vitals";
import { whyNot } from "./why-not";

/** The console's queries, by name. Each runs in a worker, so its params and its result must be plain data. */
export const QUERIES = {
  countHolds,
  listHolds,
  readHold,
  listWebhooks,
  fixtureHistory,
  readFixtureRun,
  readFixtureSource,
  listAccounts,
  listLimitTargets,
  listAgentCalls,
  readAccountConfig,
  readAccountSummary,
  pageAccounts,
  listDrawdownLatches,
  readReconciliation,
  readReflections,
  listDecisions,
  listChoices,
  listSavedViews,
  readEvolutionLog,
  readExportPage,
  hasAccounts,
  readModelPiece,
  readModelText,
  readTimestamps,
  readTrace,
  readUnwatched,
  readBundle,
  requireDecision,
  whyNot,
  readAttention,
  readOverview,
  recompute,
  readMandateHistory,
  tryMandate,
  readVitals,
  ...AUDIT_TRAIL_QUERIES,
  ...AUDIT_PAGE_QUERIES,
  ...EVALUATION_QUERIES,
  ...FLAG_QUERIES,
  ...HISTORY_QUERIES,
  ...MEMORY_QUERIES,
  ...RESEARCH_QUERIES,
} satisfies Record<string, (db: Database, actor: Actor, params: never) => Promise<unknown>>;

export type QueryName = keyof typeof QUERIES;
export type QueryParams<Name extends QueryName> = Parameters<(typeof QUERIES)[Name]>[2];
export type QueryResult<Name extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[Name]>>;
