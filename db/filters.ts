import {
  type AnyColumn,
  type BinaryOperator,
  eq,
  type GetColumnData,
  getTableColumns,
  getTableName,
  type Placeholder,
  type SQL,
  type SQLWrapper,
  Subquery,
  sql,
} from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Actor, reaches } from "@/lib/core/actor";
import type { Reader } from "./database";

/** `inArray` as one statement for a list of any length. A placeholder is filled with the list as JSON. */
export const among = (column: SQLWrapper, values: readonly unknown[] | Placeholder): SQL =>
  sql`${column} IN (SELECT value FROM json_each(${Array.isArray(values) ? JSON.stringify(values) : values}))`;

/** A comparison that `and` leaves out when the value is undefined: `ifGiven(gte, decisions.at, from)`. */
export const ifGiven = <Column extends AnyColumn>(
  compare: BinaryOperator,
  column: Column,
  value: GetColumnData<Column, "raw"> | Placeholder | undefined,
): SQL | undefined => (value === undefined ? undefined : compare(column, value));

/** Keeps `column` to the actor's accounts, or to the one asked for among them. */
export function withinReach(actor: Actor, column: SQLWrapper, account?: string): SQL | undefined {
  if (account !== undefined) return reaches(actor, account) ? eq(column, account) : among(column, []);
  return actor.accounts ? among(column, actor.accounts) : undefined;
}

/** Some columns of a table, to select. */
export const columnsOf = <Table extends SQLiteTable, Name extends keyof Table["_"]["columns"]>(
  table: Table,
  ...names: Name[]
): Pick<Table["_"]["columns"], Name> =>
  Object.fromEntries(names.map((name) => [name, getTableColumns(table)[name]])) as Pick<Table["_"]["columns"], Name>;

/**
 * The table, read only through this index. Drizzle has no INDEXED BY, so this is a subquery under the table's own name,
 * which SQLite flattens. A partial index needs its condition written as a literal in the query.
 */
export const indexedBy = <Table extends SQLiteTable>(
  table: Table,
  index: string,
): Subquery<Table["_"]["name"], Table["_"]["columns"]> =>
  new Subquery(sql`SELECT * FROM ${table} INDEXED BY ${sql.identifier(index)}`, getTableColumns(table), getTableName(table));

export const placeholders = <Name extends string>(...names: Name[]): Record<Name, Placeholder> =>
  Object.fromEntries(names.map((name) => [name, sql.placeholder(name)])) as Record<string, Placeholder>;

/** Builds a query once for each connection. On the hot path, building one costs more than running it. */
export function prepared<Query>(build: (db: Reader) => { prepare(): Query }): (db: Reader) => Query {
  const queries = new WeakMap<Reader["orm"], Query>();
  return (db) => {
    const query = queries.get(db.orm) ?? build(db).prepare();
    queries.set(db.orm, query);
    return query;
  };
}
