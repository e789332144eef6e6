import { DrizzleQueryError } from "drizzle-orm";
import { SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import {
  type PreparedQueryConfig,
  type RemotePreparedQuery,
  SQLiteRemoteSession,
  SqliteRemoteDatabase,
} from "drizzle-orm/sqlite-proxy";
import type { Driver, SqlResult } from "./driver";

const READS = /^[\s(]*(select|explain|with(?!.*\b(insert|update|delete|replace)\s+(into|from|or|")))/is;
const CONTROLS_TRANSACTION = /^\s*(begin|savepoint)\b/i;

type NoRelations = Record<string, never>;

/** Drizzle wraps each error in one that has no code and quotes the query's values, session tokens among them. This unwraps it. */
class DriverErrorSession extends SQLiteRemoteSession<NoRelations, NoRelations> {
  override prepareQuery<Config extends Omit<PreparedQueryConfig, "run">>(
    ...args: Parameters<SQLiteRemoteSession<NoRelations, NoRelations>["prepareQuery"]>
  ): RemotePreparedQuery<Config> {
    const query = super.prepareQuery<Config>(...args);
    const unwrapping =
      <Rows>(execute: (values?: Record<string, unknown>) => Promise<Rows>) =>
      (values?: Record<string, unknown>): Promise<Rows> =>
        execute.call(query, values).catch((error: unknown) => {
          throw error instanceof DrizzleQueryError ? error.cause : error;
        });
    const { run, all, get, values } = query;
    return Object.assign(query, { run: unwrapping(run), all: unwrapping(all), get: unwrapping(get), values: unwrapping(values) });
  }
}

export function ormOver({ read, write }: Pick<Driver, "read" | "write">): SqliteRemoteDatabase {
  const dialect = new SQLiteAsyncDialect();
  const session = new DriverErrorSession(
    async (sql, args, method) => {
      if (CONTROLS_TRANSACTION.test(sql)) throw new Error("There are no interactive transactions: use `commit` or `orm.batch`.");
      const result = READS.test(sql) ? await read({ sql, args }) : (await write([{ sql, args }]))[0];
      return toAnswer(result as SqlResult, method);
    },
    dialect,
    undefined,
    async (queries) => {
      const results = await write(queries.map(({ sql, params }) => ({ sql, args: params })));
      return results.map((result, index) => toAnswer(result, queries[index]?.method));
    },
  );
  return new SqliteRemoteDatabase("async", dialect, session, undefined);
}

/** For `get`, Drizzle wants the one row, or undefined, in place of the list. */
function toAnswer({ rows, changes }: SqlResult, method: string | undefined): { rows: unknown[]; rowsAffected: number } {
  return { rows: method === "get" ? (rows[0] as unknown[]) : rows, rowsAffected: changes };
}
