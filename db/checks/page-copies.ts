import type { Database } from "@/db/database";
import { readHeadSeq } from "@/db/log";
import {
  createCopy,
  insertRow,
  listOf,
  marksFor,
  readPage,
  selectFrom,
  storedCopyOf,
  type ViewRow,
  type ViewTable,
  valuesOf,
} from "./view-table";

// Turso ends a transaction after 5 seconds, so a database server's views cannot all be read as of one moment. Each page is
// read with the log's head, and is compared with what the log gives at that head.

/** The range of keys that one read covered. An end that is absent is open. */
export interface CopiedPage {
  table: ViewTable;
  after?: ViewRow;
  last?: ViewRow;
  headSeq: number;
  rows: number;
}

/** Copies the stored views into the scratch database. The pages are in the order of their heads. */
export async function copyByPage(db: Database, scratch: Database, tables: readonly ViewTable[]): Promise<CopiedPage[]> {
  const pages: CopiedPage[] = [];
  for (const table of tables) {
    const copy = storedCopyOf(table);
    await createCopy(scratch, table, copy.name);
    await createCopy(scratch, table, table.rebuiltIn);
    let after: ViewRow | undefined;
    do {
      const { headSeq, rows, last } = await db.readConsistently(async (reader) => ({
        headSeq: await readHeadSeq(reader),
        ...(await readPage(reader, table, after)),
      }));
      await scratch.commit(rows.map((row) => insertRow(copy, row)));
      const lastKey = last && Object.fromEntries(table.key.map((column) => [column, last[column] ?? null]));
      pages.push({ table, after, last: lastKey, headSeq, rows: rows.length });
      after = lastKey;
    } while (after);
  }
  return pages;
}

/** Sets aside the rebuilt rows of a page's range. Call it when the rebuild has reached the page's head. */
export function keepRebuiltPage(scratch: Database, { table, after, last }: CopiedPage): Promise<void> {
  const [key, marks] = [listOf(table.key), marksFor(table.key)];
  const range = `${after ? `(${key}) > (${marks})` : "TRUE"} AND ${last ? `(${key}) <= (${marks})` : "TRUE"}`;
  const args = [after, last].flatMap((end) => (end ? valuesOf(end, table.key) : []));
  return scratch.commit([{ sql: `INSERT INTO "${table.rebuiltIn}" ${selectFrom(table)} WHERE ${range}`, args }]);
}
