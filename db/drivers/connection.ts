import { pathToFileURL } from "node:url";
import Libsql from "libsql";
import { LRUCache } from "lru-cache";
import { fromColumn, IN_MEMORY, type RawStatement, type SqlResult, type SqlValue, toBound } from "./driver";

const MAX_PREPARED = 500;
/** The only time for which a lock blocks the thread. Longer waits are the caller's, between turns of the event loop. */
const BUSY_TIMEOUT_MS = 1;
const MAX_IDLE_WAL_BYTES = 64 * 1024 * 1024;

export interface Connection {
  /** Runs to the last row, so that no read snapshot outlives the call. */
  run(statement: RawStatement): SqlResult;
  transact(statements: readonly RawStatement[]): SqlResult[];
  close(): void;
}

interface Prepared {
  statement: Libsql.Statement<unknown[]>;
  columns: string[];
}

/** One synchronous connection to a local database. */
export function connect(path: string, readOnly: boolean): Connection {
  // libSQL ignores its `readonly` option.
  const name = path === IN_MEMORY ? path : `${pathToFileURL(path).href}?mode=${readOnly ? "ro" : "rw"}`;
  const native = new Libsql(name, { timeout: BUSY_TIMEOUT_MS });
  const prepared = new LRUCache<string, Prepared>({ max: MAX_PREPARED });

  function prepare(sql: string): Prepared {
    const statement = native.prepare<unknown[]>(sql);
    const columns = statement.columns().map((column) => column.name);
    const entry = { statement: columns.length > 0 ? statement.raw(true) : statement, columns };
    prepared.set(sql, entry);
    return entry;
  }

  // The statement's own `get` is never used: after one failure it repeats that failure for ever.
  function run({ sql, args }: RawStatement): SqlResult {
    const { statement, columns } = prepared.get(sql) ?? prepare(sql);
    const bound = args.map(toBound);
    if (columns.length === 0) return { columns, rows: [], changes: statement.run(bound).changes };
    const rows = statement.all(bound) as SqlValue[][];
    for (const row of rows) for (let index = 0; index < row.length; index++) row[index] = fromColumn(row[index]);
    return { columns, rows, changes: rows.length };
  }

  function transact(statements: readonly RawStatement[]): SqlResult[] {
    // Not prepared: a prepared statement that meets a lock stays in progress, and no later commit succeeds.
    native.exec("BEGIN IMMEDIATE");
    try {
      const results = statements.map(run);
      native.exec("COMMIT");
      return results;
    } finally {
      if (native.inTransaction) native.exec("ROLLBACK");
    }
  }

  function close(): void {
    // The native handle lives until its statements are collected, so its locks are given up here.
    if (native.inTransaction) native.exec("ROLLBACK");
    prepared.clear();
    native.close();
  }

  try {
    if (!readOnly)
      native.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = ${MAX_IDLE_WAL_BYTES}`);
  } catch (error) {
    close();
    throw error;
  }
  return { run, transact, close };
}
