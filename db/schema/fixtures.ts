import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Runs of scenarios from the console. `passed` and `failed` count scenarios. */
export const fixtureRuns = sqliteTable("fixture_runs", {
  seq: integer("seq").primaryKey(),
  id: text("id").notNull().unique(),
  at: text("at").notNull(),
  author: text("author").notNull(),
  label: text("label").notNull(),
  passed: integer("passed").notNull(),
  failed: integer("failed").notNull(),
});

/** One scenario of a run. `fixture` is a packaged scenario's id, and null for the user's own; `steps` is JSON. */
export const fixtureResults = sqliteTable(
  "fixture_results",
  {
    runId: text("run_id").notNull(),
    position: integer("position").notNull(),
    fixture: text("fixture"),
    title: text("title").notNull(),
    about: text("about"),
    file: text("file").notNull(),
    passed: integer("passed", { mode: "boolean" }).notNull(),
    steps: text("steps").notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.position] }), index("fixture_results_fixture").on(table.fixture)],
);
