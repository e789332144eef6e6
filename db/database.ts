import { fillPlaceholders, type Placeholder, type Query, sql } from "drizzle-orm";
import { drizzle, type SqliteRemoteDatabase } from "drizzle-orm/sqlite-proxy";
import { codeOf, type RawStatement, type SqlValue } from "./drivers/driver";

export type { RawStatement, SqlValue };

/** One change in a commit: a Drizzle insert, update or delete from `build`, or raw SQL for the hot path and bulk work. */
export type Statement = { toSQL(): Query } | RawStatement;

/**
 * Builds statements without a connection: `db.commit([build.delete(leases).where(eq(leases.name, name))])`.
 * Awaiting a Drizzle query runs it, so an async function returns such a statement inside an array.
 */
export const build: Pick<SqliteRemoteDatabase, "insert" | "update" | "delete" | "select"> = drizzle(() => {
  throw new Error("A statement from `build` has no connection. Pass it to `commit` instead of awaiting it.");
});

/** Builds a frequent statement once, with a placeholder for each name. Building one costs more than running it. */
export function template<Name extends string>(
  names: readonly Name[],
  buildStatement: (placeholders: Record<Name, Placeholder>) => { toSQL(): Query },
): (values: Record<Name, SqlValue>) => RawStatement {
  const placeholders = Object.fromEntries(names.map((name) => [name, sql.placeholder(name)]));
  const query = buildStatement(placeholders as Record<Name, Placeholder<Name>>).toSQL();
  return (values) => ({ sql: query.sql, args: fillPlaceholders(query.params, values) as SqlValue[] });
}

export function toRawStatement(statement: Statement): RawStatement {
  if (!("toSQL" in statement)) return statement;
  const { sql, params } = statement.toSQL();
  return { sql, args: params as SqlValue[] };
}

/**
 * The one seam to the driver: a local file, or a libSQL server. There are no interactive transactions:
 * a change that depends on a read guards itself with a constraint, and is computed again if that fails.
 * A full disk, or a database that stays locked, is the refusal `storage_unavailable`.
 */
export interface Database {
  /** A file's path, `:memory:`, or a server's URL. */
  readonly location: string;
  /** Drizzle over the same connection. Its errors are the driver's own: they keep their code and quote no values. */
  readonly orm: SqliteRemoteDatabase;
  /** Reads with raw SQL. Statements are prepared once and kept, so values go in `args`. A blob comes back as a Uint8Array. */
  all<Row>(sql: string, args?: readonly SqlValue[]): Promise<Row[]>;
  /** The first row. The query still runs to its end, so give it a LIMIT if it can match many. */
  get<Row>(sql: string, args?: readonly SqlValue[]): Promise<Row | undefined>;
  /** Every read in `work` sees the database as of one moment, whatever is committed meanwhile. */
  readConsistently<T>(work: (reader: Reader) => Promise<T>): Promise<T>;
  /** All or nothing, and durable once it resolves. If a constraint fails, `isConflict` matches the error. */
  commit(statements: readonly Statement[]): Promise<void>;
  close(): void;
}

export type Reader = Pick<Database, "orm" | "all" | "get">;

export const isConflict = (error: unknown): boolean => codeOf(error).startsWith("SQLITE_CONSTRAINT");
