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
  return key.length > 0 ? { name, key, columns, texts } : { name, key: ["rowid"], columns: ["rowid", ...columns], texts };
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

/** The rows that meet `condition`, in key order, a page at a time. */
export async function* pagesOf(db: Reader, table: ViewTable, condition = "TRUE"): AsyncGenerator<ViewRow[]> {
  const key = listOf(table.key);
  let last: ViewRow | undefined;
  do {
    const later = last ? `AND (${key}) > (${marksFor(table.key)})` : "";
    const rows = await readRows(
      db,
      table,
      `${condition} ${later} ORDER BY ${key} LIMIT ${ROWS_PER_PAGE}`,
      last ? valuesOf(last, table.key) : [],
    );
    if (rows.length > 0) yield rows;
    last = rows[ROWS_PER_PAGE - 1];
  } while (last);
}

/** Returns the number of rows. */
export async function copyStoredRows(source: Reader, scratch: Database, table: ViewTable): Promise<number> {
  const copy = storedCopyOf(table);
  await scratch.commit([
    { sql: `CREATE TABLE "${copy.name}" AS ${selectFrom(table)} LIMIT 0`, args: [] },
    { sql: `CREATE UNIQUE INDEX "${copy.name}_key" ON "${copy.name}" (${listOf(table.key)})`, args: [] },
  ]);
  let count = 0;
  for await (const rows of pagesOf(source, table)) {
    await scratch.commit(rows.map((row) => insertRow(copy, row)));
    count += rows.length;
  }
  return count;
}
