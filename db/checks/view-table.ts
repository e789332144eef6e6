import type { Database, Reader, SqlValue, Statement } from "@/db/database";
import { textOf } from "@/db/log";

// The checks treat every view alike, whatever its columns, so their SQL is raw.

export type ViewRow = Record<string, SqlValue>;

export interface ViewTable {
  name: string;
  /** The primary key, or the rowid of a table that has none, such as a full-text index. */
  key: string[];
  /** The key's columns are among them. */
  columns: string[];
  /** The columns outside the key that hold text. */
  texts: string[];
  /** The table of the scratch database that holds the rebuilt rows to compare with. */
  rebuiltIn: string;
}

const ROWS_PER_PAGE = 500;

export const listOf = (columns: readonly string[]): string => columns.map((column) => `"${column}"`).join(", ");
export const marksFor = (columns: readonly string[]): string => columns.map(() => "?").join(", ");
export const valuesOf = (row: ViewRow, columns: readonly string[]): SqlValue[] => columns.map((column) => row[column] ?? null);

/** In the scratch database, the table that holds a copy of the rows as they were stored. */
export const storedCopyOf = (table: ViewTable): ViewTable => ({ ...table, name: `stored_${table.name}` });

export async function describeTable(db: Reader, name: string): Promise<ViewTable> {
  const found = await db.all<{ name: string; type: string; pk: number }>(
    "SELECT name, type, pk FROM pragma_table_info(?) ORDER BY pk, cid",
    [name],
  );
  const columns = found.map((column) => column.name);
  const key = found.filter((column) => column.pk > 0).map((column) => column.name);
  // A full-text table's columns have no declared type.
  const texts = found.filter((column) => column.pk === 0 && /^(text)?$/i.test(column.type)).map((column) => column.name);
  const shared = { name, texts, rebuiltIn: name };
  return key.length > 0 ? { ...shared, key, columns } : { ...shared, key: ["rowid"], columns: ["rowid", ...columns] };
}

export function insertRow({ name, columns }: ViewTable, row: ViewRow): Statement {
  return {
    sql: `INSERT OR REPLACE INTO "${name}" (${listOf(columns)}) VALUES (${marksFor(columns)})`,
    args: valuesOf(row, columns),
  };
}

export function selectFrom({ name, columns }: ViewTable): string {
  return `SELECT ${columns.map((column) => `"${column}" AS "${column}"`).join(", ")} FROM "${name}"`;
}

/** Text is read as bytes, because libSQL aborts the process on text that is not UTF-8. */
export async function readRows(
  db: Reader,
  { name, columns, texts }: ViewTable,
  where: string,
  args: SqlValue[],
): Promise<ViewRow[]> {
  const list = columns.map((column) => `${texts.includes(column) ? `CAST("${column}" AS BLOB)` : `"${column}"`} AS "${column}"`);
  const rows = await db.all<ViewRow>(`SELECT ${list.join(", ")} FROM "${name}" WHERE ${where}`, args);
  for (const row of rows) for (const column of texts) row[column] = textOf(row[column] ?? null);
  return rows;
}

/** The next rows that meet `condition`, in key order. `last` is set if more may follow. */
export async function readPage(db: Reader, table: ViewTable, after?: ViewRow, condition = "TRUE") {
  const key = listOf(table.key);
  const later = after ? `AND (${key}) > (${marksFor(table.key)})` : "";
  const where = `${condition} ${later} ORDER BY ${key} LIMIT ${ROWS_PER_PAGE}`;
  const rows = await readRows(db, table, where, after ? valuesOf(after, table.key) : []);
  return { rows, last: rows[ROWS_PER_PAGE - 1] };
}

export async function* pagesOf(db: Reader, table: ViewTable, condition?: string): AsyncGenerator<ViewRow[]> {
  let after: ViewRow | undefined;
  do {
    const { rows, last } = await readPage(db, table, after, condition);
    if (rows.length > 0) yield rows;
    after = last;
  } while (after);
}

/** An empty table with the view's columns and key. */
export function createCopy(scratch: Database, table: ViewTable, name: string): Promise<void> {
  return scratch.commit([
    { sql: `CREATE TABLE "${name}" AS ${selectFrom(table)} LIMIT 0`, args: [] },
    { sql: `CREATE UNIQUE INDEX "${name}_key" ON "${name}" (${listOf(table.key)})`, args: [] },
  ]);
}

/** Returns the number of rows. */
export async function copyStoredRows(source: Reader, scratch: Database, table: ViewTable): Promise<number> {
  const copy = storedCopyOf(table);
  await createCopy(scratch, table, copy.name);
  let count = 0;
  for await (const rows of pagesOf(source, table)) {
    await scratch.commit(rows.map((row) => insertRow(copy, row)));
    count += rows.length;
  }
  return count;
}
