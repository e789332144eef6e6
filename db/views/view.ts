import { getTableColumns, getTableName } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { EventType, LogEvent } from "@/lib/core/events/events";
import type { RawStatement, SqlValue } from "../drivers/driver";

/** Tables that hold nothing but what the log gives. */
export interface View {
  /** Its key in `view_versions`. */
  name: string;
  /** Raise it when the same log would give other rows. Each database then rebuilds the view as it is next opened. */
  version: number;
  /** A table that Drizzle cannot describe, such as a full-text index, is given by name. */
  tables: readonly (SQLiteTable | string)[];
  /** How each type of event changes the tables. It depends on the event alone, so a rebuild gives the same rows. */
  projection: { [Type in EventType]?: (event: LogEvent<Type>) => RawStatement[] };
}

export const tableNamesOf = (views: readonly View[]): string[] =>
  views.flatMap(({ tables }) => tables.map((table) => (typeof table === "string" ? table : getTableName(table))));

// Projections run in every commit, where Drizzle's builder would cost more than the statement. These take their types and
// names from the same schema, and write the SQL themselves. A statement that they cannot express is raw SQL.

/** Null is left for the database to refuse, since the type of an event does not say whether it has an account. */
export type Values<Table extends SQLiteTable> = { [Key in keyof Table["$inferInsert"]]: Table["$inferInsert"][Key] | null };

function bind(table: SQLiteTable, values: object): { names: string[]; args: SqlValue[] } {
  const columns = getTableColumns(table);
  const names: string[] = [];
  const args: SqlValue[] = [];
  for (const [key, value] of Object.entries(values)) {
    const column = columns[key] as SQLiteColumn;
    names.push(column.name);
    args.push(value === undefined || value === null ? null : (column.mapToDriverValue(value) as SqlValue));
  }
  return { names, args };
}

export function insert<Table extends SQLiteTable>(
  table: Table,
  values: Values<Table>,
  onConflict?: "IGNORE" | "REPLACE",
): RawStatement {
  const { names, args } = bind(table, values);
  const verb = onConflict ? `INSERT OR ${onConflict}` : "INSERT";
  return { sql: `${verb} INTO ${getTableName(table)} (${names.join(", ")}) VALUES (${names.map(() => "?").join(", ")})`, args };
}

/** Sets `values` in the rows whose columns are those of `where`, in which null matches null. */
export function update<Table extends SQLiteTable>(
  table: Table,
  where: Partial<Values<Table>>,
  values: Partial<Values<Table>>,
): RawStatement {
  const [set, match] = [bind(table, values), bind(table, where)];
  const condition = match.names.map((name, index) => `${name} ${match.args[index] === null ? "IS" : "="} ?`).join(" AND ");
  return {
    sql: `UPDATE ${getTableName(table)} SET ${set.names.map((name) => `${name} = ?`).join(", ")} WHERE ${condition}`,
    args: [...set.args, ...match.args],
  };
}
