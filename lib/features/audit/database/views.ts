import { describeRow, differingRows } from "@/db/checks/compare";
import type { Examination } from "@/db/checks/examine";
import { describeTable, readRows, type ViewRow, type ViewTable } from "@/db/checks/view-table";
import type { Database, Reader } from "@/db/database";
import { openDatabase } from "@/db/open";
import { projectEvent, VIEW_TABLES } from "@/db/views";
import { decisionsView } from "@/db/views/decisions";
import type { LogEvent } from "@/lib/core/events/events";
import { type AuditBreak, earliest } from "./breaks";

const DECISION_VIEWS = { decisions: "id", orders: "decision_id" };

/** A row's place is the event that made it. A row that sums many events, or that none made, has no place. */
function viewBreak(rebuilt: ViewRow | undefined, message: string): AuditBreak {
  return { seq: typeof rebuilt?.seq === "number" ? rebuilt.seq : null, kind: "view_changed", message };
}

export async function firstChangedView({ scratch, tables }: Examination): Promise<AuditBreak | null> {
  let first: AuditBreak | null = null;
  for (const table of tables) {
    for await (const { rebuilt, problems } of differingRows(scratch, table)) {
      first = earliest([first, ...problems.map(({ message }) => viewBreak(rebuilt, message))]);
    }
  }
  return first;
}

async function rowOf(db: Reader, table: ViewTable, column: string, id: string): Promise<ViewRow | undefined> {
  return (await readRows(db, table, `"${column}" = ?`, [id]))[0];
}

export interface StoredRow {
  table: ViewTable;
  column: string;
  row: ViewRow | undefined;
}

export async function readDecisionRows(db: Reader, decisionId: string): Promise<StoredRow[]> {
  const rows: StoredRow[] = [];
  for (const [name, column] of Object.entries(DECISION_VIEWS)) {
    const table = await describeTable(db, name);
    rows.push({ table, column, row: await rowOf(db, table, column, decisionId) });
  }
  return rows;
}

/** One for the life of the process, used in turns: the driver frees a closed database only when it is collected. */
let scratch: Promise<Database> | undefined;
let turn: Promise<unknown> = Promise.resolve();

async function compareRows(
  decisionId: string,
  events: readonly LogEvent[],
  stored: readonly StoredRow[],
): Promise<AuditBreak | null> {
  scratch ??= openDatabase(":memory:");
  const db = await scratch;
  // Raw SQL, for bulk work on every view.
  const emptied = VIEW_TABLES.map((table) => ({ sql: `DELETE FROM "${table}"`, args: [] }));
  await db.commit([...emptied, ...events.filter(({ type }) => type in decisionsView.projection).flatMap(projectEvent)]);
  for (const { table, column, row } of stored) {
    const rebuilt = await rowOf(db, table, column, decisionId);
    const [problem] = row || rebuilt ? describeRow(table, row, rebuilt).problems : [];
    if (problem) return viewBreak(rebuilt, problem.message);
  }
  return null;
}

/** Rebuilds one decision's own rows from its events, and compares the stored ones with them. */
export function changedDecisionRow(
  decisionId: string,
  events: readonly LogEvent[],
  stored: readonly StoredRow[],
): Promise<AuditBreak | null> {
  const result = turn.then(() => compareRows(decisionId, events, stored));
  turn = result.catch(() => undefined);
  return result;
}
