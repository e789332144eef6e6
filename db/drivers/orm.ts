import { drizzle, type SqliteRemoteDatabase } from "drizzle-orm/sqlite-proxy";
import type { Driver, Result } from "./driver";

const READS = /^[\s(]*(select|explain|with(?!.*\b(insert|update|delete|replace)\s+(into|from|or|")))/is;
const CONTROLS_TRANSACTION = /^\s*(begin|savepoint)\b/i;

interface Answer {
  rows: unknown[];
  rowsAffected: number;
}

interface Session {
  prepareQuery(...args: unknown[]): object;
}

export function ormOver(driver: Driver): SqliteRemoteDatabase {
  const orm = drizzle(
    async (sql, args, method) => {
      if (CONTROLS_TRANSACTION.test(sql)) throw new Error("There are no interactive transactions: use `commit` or `orm.batch`.");
      const result = READS.test(sql) ? await driver.read({ sql, args }) : (await driver.write([{ sql, args }]))[0];
      return toAnswer(result as Result, method);
    },
    async (queries) => {
      const results = await driver.write(queries.map(({ sql, params }) => ({ sql, args: params })));
      return results.map((result, index) => toAnswer(result, queries[index]?.method));
    },
  );
  keepDriverErrors(orm);
  return orm;
}

/** For `get`, Drizzle wants the one row, or undefined, in place of the list. */
function toAnswer({ rows, changes }: Result, method: string | undefined): Answer {
  return { rows: method === "get" ? (rows[0] as unknown[]) : rows, rowsAffected: changes };
}

/** Drizzle wraps each error in one that has no code and quotes the query's values, session tokens among them. It has no option against that. */
function keepDriverErrors(orm: SqliteRemoteDatabase): void {
  const { session } = orm as unknown as { session: Session };
  const prepareQuery = session.prepareQuery.bind(session);
  const queryWithCache = (_sql: string, _args: unknown[], run: () => Promise<unknown>): Promise<unknown> => run();
  session.prepareQuery = (...args) => Object.assign(prepareQuery(...args), { queryWithCache });
}
