import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { EvidenceLevel } from "@/lib/core/names";
import type { Verdict } from "@/lib/core/verdict";
import type { RawStatement } from "../drivers/driver";

// These two tables are WITHOUT ROWID, which Drizzle cannot generate, so the migration defines them and this types them.

/** An empty account stands for all accounts, and an empty bucket for all time. */
export const decisionCounts = sqliteTable("decision_counts", {
  account: text("account").notNull(),
  span: text("span").$type<"all" | "day" | "hour">().notNull(),
  bucket: text("bucket").notNull(),
  dimension: text("dimension").notNull(),
  value: text("value").notNull(),
  verdict: text("verdict").$type<Verdict>().notNull(),
  evidence: text("evidence").$type<EvidenceLevel>().notNull(),
  n: integer("n").notNull(),
});

/** The decisions that carry each reason code and flag. */
export const decisionTags = sqliteTable("decision_tags", {
  dimension: text("dimension").$type<"code" | "flag">().notNull(),
  value: text("value").notNull(),
  seq: integer("seq").notNull(),
});

/** The length of each bucket's name, which is the beginning of an ISO time in UTC. */
export const BUCKET_LENGTHS = { day: 10, hour: 13 } as const;

/** Only these are also counted by day, and for all accounts by hour. More would cost about a row for each decision. */
export const TIMED_DIMENSIONS: readonly string[] = ["all", "code", "flag"];

/** What flags are counted by. A flagged decision is also counted under a dimension such as `agent:cadence`. */
const FLAG_GROUPS = { agent: "agent", model: "model", mandateVersion: "CAST(mandate_version AS text)" } as const;
export type FlagGroup = keyof typeof FLAG_GROUPS;

const GROUPS = Object.entries(FLAG_GROUPS)
  .flatMap(([name, column]) => [
    `SELECT '${name}', ${column} FROM d`,
    `SELECT '${name}:' || flag.value, ${column} FROM d, json_each(d.flags) AS flag`,
  ])
  .join(" UNION ALL ");
const TAGS = `SELECT 'code' AS dimension, value FROM d, json_each(d.codes) UNION SELECT 'flag', value FROM d, json_each(d.flags)`;
/** Nothing until the decision has its first verdict. */
const DECISION = "d AS NOT MATERIALIZED (SELECT * FROM decisions WHERE id = ? AND verdict <> '')";

const COUNT = `WITH ${DECISION},
  facets (dimension, value) AS (
    ${TAGS} UNION ALL SELECT 'all', '' UNION ALL SELECT 'account', account FROM d UNION ALL ${GROUPS}
    UNION ALL SELECT 'strategy', strategy FROM d UNION ALL SELECT 'symbol', symbol FROM d),
  scopes (own, span, length) AS (
    VALUES (0, 'all', 0), (1, 'all', 0), (0, 'day', ${BUCKET_LENGTHS.day}), (1, 'day', ${BUCKET_LENGTHS.day}), (0, 'hour', ${BUCKET_LENGTHS.hour}))
  INSERT INTO decision_counts (account, span, bucket, dimension, value, verdict, evidence, n)
  SELECT iif(own, d.account, ''), span, substr(d.at, 1, length), dimension, value, d.verdict, d.evidence, ?
  FROM d CROSS JOIN facets CROSS JOIN scopes
  WHERE value IS NOT NULL AND NOT (own AND dimension = 'account')
    AND (span = 'all' OR dimension IN (${TIMED_DIMENSIONS.map((name) => `'${name}'`).join(", ")}))
  ON CONFLICT DO UPDATE SET n = n + excluded.n`;

const TAG_ROWS = `SELECT dimension, value, d.seq FROM d CROSS JOIN (${TAGS})`;
const TAG = `WITH ${DECISION} INSERT OR IGNORE INTO decision_tags (dimension, value, seq) ${TAG_ROWS}`;
const UNTAG = `WITH ${DECISION} DELETE FROM decision_tags WHERE (dimension, value, seq) IN (${TAG_ROWS})`;

/** Surrounds a change to a decision's verdict, codes or flags: it is counted out as it was, and in as it becomes. */
export function recounted(decisionId: string, change: RawStatement): RawStatement[] {
  return [
    { sql: COUNT, args: [decisionId, -1] },
    { sql: UNTAG, args: [decisionId] },
    change,
    { sql: COUNT, args: [decisionId, 1] },
    { sql: TAG, args: [decisionId] },
  ];
}
