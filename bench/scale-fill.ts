// Makes a large database from a small real one by copying rows in SQL. Its hash chain does not verify: it is only for reading.
import { copyFileSync, renameSync } from "node:fs";
import Libsql from "libsql";
import { BUCKET_LENGTHS, TIMED_DIMENSIONS } from "@/db/views/rollups";
import { DAY_MS } from "@/lib/core/time";

/** Copies take turns among this many sets of the template's accounts, whatever the size. */
export const FLEETS = 10;
/** Every size covers the same days, so a larger one is busier, not older. */
export const DAYS = 21;
const CACHE_KIB = 1_000_000;

const seqOf = (column: string): string => `${column} + :shift`;
const idOf = (column: string): string => `:prefix || ${column}`;
const accountOf = (column: string): string => `${column} || :fleet`;
const timeOf = (column: string): string =>
  `strftime('%Y-%m-%dT%H:%M:%fZ', :start + max(0, unixepoch(${column}, 'subsec') - :first) * :squeeze, 'unixepoch')`;
const renamed = (json: string, key: string): string => `replace(${json}, '"${key}":"', '"${key}":"' || :prefix)`;

/** How each column that is not copied as it stands is changed. */
const COPIED: Record<string, Record<string, (column: string) => string>> = {
  events: { decision_id: idOf, body: (body) => renamed(renamed(body, "decisionId"), "snapshotId") },
  snapshots: { id: idOf },
  decisions: { id: idOf, at: timeOf },
  decision_tags: {},
  decision_search: { rowid: seqOf },
  orders: { decision_id: idOf, sent_at: timeOf },
  timeline: { at: timeOf, decision_id: idOf },
  closed_trades: { closed_at: timeOf },
  trades: { key: (key) => `${key} + :shift * 10000`, id: idOf, closed_at: timeOf, decision_id: idOf },
  memory_items: { id: idOf, space: accountOf, owner: accountOf, sameness: idOf, supersedes_seq: seqOf, retired_seq: seqOf },
  memory_search: { rowid: seqOf },
  memory_retrievals: { snapshot_id: idOf, parent_request: idOf },
  memory_uses: { item_seq: seqOf, decision_id: idOf },
};

type Native = Libsql.Database;
const rowsOf = <Row>(db: Native, sql: string): Row[] => db.prepare(sql).all() as Row[];

function copySql(db: Native, table: string, changes: (typeof COPIED)[string]): string {
  const columns = rowsOf<{ name: string }>(db, `SELECT name FROM pragma_table_info('${table}')`).map(({ name }) => name);
  if (changes.rowid) columns.push("rowid");
  const all: typeof changes = { seq: seqOf, account: accountOf, ...changes };
  const values = columns.map((column) => all[column]?.(`"${column}"`) ?? `"${column}"`);
  return `INSERT INTO main.${table} ("${columns.join('", "')}") SELECT ${values.join(", ")} FROM template.${table}`;
}

const bound = (sql: string, values: Record<string, string | number>): string =>
  sql.replaceAll(/:(shift|prefix|fleet|start|first|squeeze)\b/g, (_, name: string) =>
    typeof values[name] === "string" ? `'${values[name]}'` : String(values[name]),
  );

const COUNT_COLUMNS = "decision_counts (account, span, bucket, dimension, value, verdict, evidence, n)";
const COPY_TOTALS = `INSERT INTO main.${COUNT_COLUMNS}
  SELECT iif(account = '', '', account || :fleet), span, bucket, dimension, iif(dimension = 'account', value || :fleet, value),
    verdict, evidence, n FROM template.decision_counts WHERE span = 'all' ON CONFLICT DO UPDATE SET n = n + excluded.n`;

function countByTime(db: Native): void {
  db.exec(`CREATE TEMP TABLE hours AS SELECT account, substr(at, 1, ${BUCKET_LENGTHS.hour}) AS hour, dimension, value, verdict,
    evidence, count(*) AS n FROM (
      SELECT account, at, verdict, evidence, 'all' AS dimension, '' AS value FROM main.decisions UNION ALL
      SELECT account, at, verdict, evidence, dimension, value FROM main.decision_tags JOIN main.decisions USING (seq))
    WHERE dimension IN ('${TIMED_DIMENSIONS.join("', '")}') GROUP BY 1, 2, 3, 4, 5, 6`);
  const scopes = [["''", "hour"] as const, ["''", "day"] as const, ["account", "day"] as const];
  for (const [account, span] of scopes) {
    db.exec(`INSERT INTO main.${COUNT_COLUMNS} SELECT ${account}, '${span}', substr(hour, 1, ${BUCKET_LENGTHS[span]}), dimension,
      value, verdict, evidence, sum(n) FROM hours GROUP BY 1, 3, 4, 5, 6, 7`);
  }
}

function copyAccounts(db: Native): void {
  for (let fleet = 1; fleet < FLEETS; fleet++) {
    db.exec(`INSERT INTO main.accounts (id, evidence, version, state)
      SELECT id || '-${fleet}', evidence, version, json_set(state, '$.config.id', id || '-${fleet}') FROM template.accounts;
      INSERT INTO main.mandates SELECT account || '-${fleet}', version, seq, at, author, hash, note FROM template.mandates`);
  }
}

/** Writes `copies` of every decision in `template` to `path`, spread over the days that end with its last one. */
export function multiply(template: string, path: string, copies: number): void {
  const partial = `${path}.partial`;
  copyFileSync(template, partial);
  const db = new Libsql(partial);
  db.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -${CACHE_KIB}`);
  db.prepare("ATTACH ? AS template").run([template]);
  const [span] = rowsOf<{ first: number; last: number; events: number }>(
    db,
    `SELECT unixepoch(min(at), 'subsec') AS first, unixepoch(max(at), 'subsec') AS last, (SELECT max(seq) FROM events) AS events
     FROM decisions`,
  );
  if (!span) throw new Error(`${template} holds no decisions.`);
  const { first, last, events } = span;
  const seconds = (DAYS * DAY_MS) / 1000 / copies;
  const tables = Object.entries(COPIED).map(([table, changes]) => ({ table, sql: copySql(db, table, changes) }));

  db.exec("BEGIN; DELETE FROM main.decision_counts");
  for (const { table } of tables) if (table !== "events") db.exec(`DELETE FROM main.${table}`);
  copyAccounts(db);
  for (let copy = 0; copy < copies; copy++) {
    const values = {
      shift: copy * events,
      prefix: copy === 0 ? "" : copy.toString(16).padStart(4, "0"),
      fleet: copy % FLEETS === 0 ? "" : `-${copy % FLEETS}`,
      start: last - (copies - copy) * seconds,
      first,
      squeeze: seconds / (last - first),
    };
    // The log refuses deletion, so the template's own events stand as the first copy.
    for (const { table, sql } of tables) if (copy > 0 || table !== "events") db.exec(bound(sql, values));
    db.exec(bound(COPY_TOTALS, values));
  }
  countByTime(db);
  db.exec("COMMIT; DETACH template; PRAGMA journal_mode = WAL");
  db.close();
  renameSync(partial, path);
}
