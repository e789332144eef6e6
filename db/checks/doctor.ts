import { backupBeside } from "@/db/backup";
import { type Database, isConflict, type Statement } from "@/db/database";
import type { Problem } from "@/db/findings";
import { forgetTotals } from "@/db/group-guard";
import { requireNoEventAfter } from "@/db/log";
import { refusal } from "@/lib/core/errors";
import { differingRows } from "./compare";
import { type CheckedCounts, type Examination, examine } from "./examine";
import { insertRow, listOf, marksFor, valuesOf } from "./view-table";

export interface Diagnosis {
  ok: boolean;
  /** The file, the log and the contents are sound. Only then are the views compared, and can they be repaired. */
  logIsSound: boolean;
  checked: CheckedCounts;
  problemCount: number;
  /** The first hundred. */
  problems: Problem[];
}

/** Verifies the log and the contents, and compares every view with one rebuilt from the log. It writes nothing to `db`. */
export function checkDatabase(db: Database): Promise<Diagnosis> {
  return examine(db, async ({ findings, checked, scratch, tables }) => {
    const logIsSound = findings.count === 0;
    for (const table of logIsSound ? tables : []) {
      for await (const { problems } of differingRows(scratch, table)) for (const problem of problems) findings.add(problem);
    }
    return { ok: findings.count === 0, logIsSound, checked, problemCount: findings.count, problems: findings.listed };
  });
}

const STATEMENTS_PER_COMMIT = 10_000;

export interface Repair {
  rows: number;
  /** The database as it was. Null unless it is a local file. */
  backup: string | null;
}

/** Replaces each row of a view that differs from what the log gives. The log and the contents are never written. */
export function repairViews(db: Database): Promise<Repair> {
  return examine(db, async (examination) => {
    const [fault] = examination.findings.listed;
    if (fault) throw refusal("storage_unavailable", `The views cannot be rebuilt from a damaged log. ${fault.message}`);
    // A log that lost its end looks like views with extra rows, and those rows are then the only trace of it.
    const backup = await backupBeside(db, "before-repair");
    return { rows: await replaceDifferingRows(db, examination), backup };
  });
}

async function replaceDifferingRows(db: Database, { scratch, tables, viewsSeq }: Examination): Promise<number> {
  let rows = 0;
  const waiting: Statement[] = [];
  for (const table of tables) {
    const remove = `DELETE FROM "${table.name}" WHERE (${listOf(table.key)}) = (${marksFor(table.key)})`;
    for await (const { key, rebuilt } of differingRows(scratch, table)) {
      rows++;
      waiting.push({ sql: remove, args: valuesOf(key, table.key) });
      if (rebuilt) waiting.push(insertRow(table, rebuilt));
      if (waiting.length >= STATEMENTS_PER_COMMIT) await commitAtHead(db, viewsSeq, waiting.splice(0));
    }
  }
  if (waiting.length > 0) await commitAtHead(db, viewsSeq, waiting);
  return rows;
}

async function commitAtHead(db: Database, headSeq: number, statements: readonly Statement[]): Promise<void> {
  try {
    // Rows from the past must not replace newer ones.
    await db.commit([requireNoEventAfter(headSeq), forgetTotals(), ...statements]);
  } catch (error) {
    if (!isConflict(error)) throw error;
    throw refusal("storage_unavailable", "The log grew during the repair. Stop the server, then run the repair again.", error);
  }
}
