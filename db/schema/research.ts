import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { RunEnding, RunKind } from "@/lib/core/events/research";

/** It can be rebuilt from the log. It is also the ledger of trials, and of each holdout's use. */
export const researchRuns = sqliteTable(
  "research_runs",
  {
    id: text("id").primaryKey(),
    seq: integer("seq").notNull(),
    step: integer("step").notNull(),
    kind: text("kind").$type<RunKind>().notNull(),
    label: text("label").notNull(),
    author: text("author").notNull(),
    account: text("account"),
    model: text("model"),
    series: text("series"),
    settings: text("settings").notNull(),
    status: text("status").$type<"running" | RunEnding>().notNull(),
    done: integer("done").notNull(),
    total: integer("total").notNull(),
    trials: integer("trials").notNull(),
    holdoutSeq: integer("holdout_seq"),
    summary: text("summary"),
    result: text("result"),
    startedAt: text("started_at").notNull(),
    endedAt: text("ended_at"),
  },
  (table) => [index("research_runs_seq").on(table.seq)],
);

/** It can be rebuilt from the log. Its key refuses the second of two writers of one step. */
export const researchSteps = sqliteTable(
  "research_steps",
  { runId: text("run_id").notNull(), step: integer("step").notNull() },
  (table) => [primaryKey({ columns: [table.runId, table.step] })],
);

/** Outside the log: how long a run's worker is taken to be alive, and the state from which it would resume. */
export const researchWork = sqliteTable("research_work", {
  runId: text("run_id").primaryKey(),
  leaseUntilMs: integer("lease_until_ms").notNull(),
  state: text("state"),
});
