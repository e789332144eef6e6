import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { listWebhooks } from "@/lib/features/notify/webhooks";
import { readAccountConfig } from "@/lib/features/accounts/account-state";
import { readAccountSummary } from "@/lib/features/accounts/account-summary";
import { AUDIT_PAGE_QUERIES } from "@/lib/queries/audit/registry";
import { AUDIT_TRAIL_QUERIES } from "@/lib/features/audit/registry-trail";
import { readBundle, requireDecision } from "@/lib/features/audit/bundle/read-bundle";
import { listAgentCalls } from "@/lib/features/access/agent-calls";
import { EVALUATION_QUERIES } from "@/lib/queries/evaluations/registry";
import { readEvolutionLog } from "@/lib/features/research/evolution-log";
import { readExportPage } from "@/lib/features/decisions/list/export-page";
import { listChoices } from "@/lib/features/decisions/list/facets";
import { fixtureHistory, readFixtureRun } from "@/lib/features/fixtures/scenarios/fixture-runs";
import { readFixtureSource } from "@/lib/features/fixtures/from-decision/fixture-source";
import { FLAG_QUERIES } from "@/lib/queries/flags/registry";
import { hasAccounts } from "@/lib/features/accounts/has-accounts";
import { HISTORY_QUERIES } from "@/lib/queries/history/registry";
import { countHolds, listHolds, readHold } from "@/lib/features/decisions/holds";
import { listLimitTargets } from "@/lib/features/replay/limit-targets";
import { listAccounts } from "@/lib/features/accounts/list-accounts";
import { listDecisions } from "@/lib/features/decisions/list/list-decisions";
import { readMandateHistory } from "@/lib/features/accounts/mandate-history";
import { MEMORY_QUERIES } from "@/lib/queries/memory/registry";
import { readModelPiece, readModelText } from "@/lib/features/decisions/trace/model-text";
import { readOverview } from "@/lib/features/overview/overview";
import { readAttention } from "@/lib/features/overview/attention";
import { listDrawdownLatches, pageAccounts } from "@/lib/features/accounts/page-accounts";
import { recompute } from "@/lib/features/decisions/trace/recompute";
import { readReconciliation } from "@/lib/features/accounts/reconciliation";
import { readReflections } from "@/lib/features/memory/reflection/read-reflections";
import { RESEARCH_QUERIES } from "@/lib/queries/research/registry";
import { listSavedViews } from "@/lib/features/decisions/list/saved-views";
import { readTimestamps } from "@/lib/features/audit/timestamps/read-timestamps";
import { readTrace } from "@/lib/features/decisions/trace/trace";
import { tryMandate } from "@/lib/features/accounts/try-mandate";
import { readUnwatched } from "@/lib/features/accounts/unwatched";
import { readVitals } from "@/lib/features/overview/vitals";
import { whyNot } from "@/lib/features/decisions/counts/why-not";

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
