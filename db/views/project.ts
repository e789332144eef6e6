import type { LogEvent } from "@/lib/core/events/events";
import { canonicalJson } from "@/lib/core/hash";
import type { AccountState } from "@/lib/core/state/account-state";
import type { Statement } from "../database";
import { accountsProjection } from "./accounts";
import { auditProjection } from "./audit";
import { decisionsProjection } from "./decisions";
import { memoryProjection } from "./memory";
import { plansProjection } from "./plans";
import { researchProjection } from "./research";
import { searchProjection } from "./search";
import { shownProjection } from "./shown";
import type { Projection } from "./sql";
import { timestampsProjection } from "./timestamps";
import { tradesProjection } from "./trades";

const PROJECTIONS: readonly Projection[] = [
  accountsProjection,
  decisionsProjection,
  searchProjection,
  memoryProjection,
  plansProjection,
  researchProjection,
  shownProjection,
  timestampsProjection,
  tradesProjection,
  auditProjection,
];

/** Every table that can be rebuilt from the log. */
export const VIEW_TABLES: readonly string[] = [
  "accounts",
  "mandates",
  "snapshots",
  "decisions",
  "decision_search",
  "decision_counts",
  "decision_tags",
  "orders",
  "unrecorded_orders",
  "activities",
  "closed_trades",
  "breaks",
  "memory_items",
  "memory_search",
  "memory_retrievals",
  "memory_uses",
  "plans",
  "research_runs",
  "research_steps",
  "shown_calls",
  "shown_values",
  "history_imports",
  "history_chunks",
  "trades",
  "trade_openings",
  "timestamp_authorities",
  "timestamps",
  "audit_days",
  "signing_keys",
];

export function projectEvent(event: LogEvent): Statement[] {
  return PROJECTIONS.flatMap((projection) => {
    const project = projection[event.type] as ((event: LogEvent) => Statement[]) | undefined;
    return project?.(event) ?? [];
  });
}

export function accountRow(state: AccountState): Statement {
  return {
    sql: `INSERT INTO accounts (id, evidence, version, state) VALUES (?, ?, ?, ?)
          ON CONFLICT (id) DO UPDATE SET version = excluded.version, state = excluded.state`,
    args: [state.config.id, state.config.evidence, state.version, canonicalJson(state)],
  };
}
