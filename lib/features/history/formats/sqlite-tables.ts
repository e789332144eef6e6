import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "@/db/drivers/connection";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";

const MAX_SQLITE_ROWS = 500_000;
const MAGIC = "SQLite format 3\0";
const WRITE_VERSION_OFFSET = 18;
const ENCODING_OFFSET = 59;
const ENCODINGS: Record<number, string> = { 2: "utf-16le", 3: "utf-16be" };

type SqliteRow = Record<string, unknown>;

export const isSqlite = (bytes: Uint8Array): boolean => Buffer.from(bytes.subarray(0, MAGIC.length)).toString("latin1") === MAGIC;
export const keepsWriteAheadLog = (bytes: Uint8Array): boolean => bytes[WRITE_VERSION_OFFSET] === 2;

/** libSQL aborts the process when it reads text that is not UTF-8. */
function textAsBytes(column: string, index: number): string {
  const name = `"${column.replaceAll('"', '""')}"`;
  return `CASE typeof(${name}) WHEN 'text' THEN CAST(${name} AS BLOB) ELSE ${name} END AS c${index}`;
}

/** The rows of those named tables that exist. Views and computed columns are never read: they would run the file's own SQL. */
export function readSqliteTables(bytes: Uint8Array, fileName: string, names: readonly string[]): Map<string, SqliteRow[]> {
  const decoder = new TextDecoder(ENCODINGS[bytes[ENCODING_OFFSET] ?? 0] ?? "utf-8");
  const decode = (value: unknown): unknown => (value instanceof Uint8Array ? decoder.decode(value) : value);
  const folder = mkdtempSync(join(tmpdir(), "countersign-import-"));
  try {
    writeFileSync(join(folder, "copy.db"), bytes);
    const connection = connect(join(folder, "copy.db"), true);
    const select = (columns: readonly string[], from: string, ...args: string[]): SqliteRow[] => {
      const { rows } = connection.run({ sql: `SELECT ${columns.map(textAsBytes).join(", ")} FROM ${from}`, args });
      return rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, decode(row[index])])));
    };
    const rowsOf = (table: string): SqliteRow[] => {
      const stored = select(["name"], "pragma_table_info(?) WHERE name <> 'embedding'", table);
      const columns = stored.map(({ name }) => String(name));
      const rows = select(columns, `"${table}" LIMIT ${MAX_SQLITE_ROWS + 1}`);
      if (rows.length > MAX_SQLITE_ROWS)
        throw refusal("too_large", `${fileName}: ${table} is over the limit of ${MAX_SQLITE_ROWS} rows.`);
      return rows;
    };
    try {
      const tables = new Set(select(["name"], "pragma_table_list WHERE type = 'table'").map(({ name }) => name));
      return new Map(names.filter((name) => tables.has(name)).map((name) => [name, rowsOf(name)]));
    } catch (error) {
      if (isRefusal(error)) throw error;
      throw refusal("invalid_input", `${fileName}: this SQLite database is damaged or cut short (${messageOf(error)}).`, error);
    } finally {
      connection.close();
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
