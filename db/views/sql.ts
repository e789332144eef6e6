import type { EventType, LogEvent } from "@/lib/core/events/events";
import type { SqlValue, Statement } from "../database";

/** How events of some types change some views. It reads nothing, so a rebuild gives the same rows. */
export type Projection = { [Type in EventType]?: (event: LogEvent<Type>) => Statement[] };

type Columns = Record<string, SqlValue | undefined>;
const argsOf = (columns: Columns): SqlValue[] => Object.values(columns).map((value) => value ?? null);

export function insert(table: string, columns: Columns, onConflict?: "IGNORE" | "REPLACE"): Statement {
  const names = Object.keys(columns);
  const verb = onConflict ? `INSERT OR ${onConflict}` : "INSERT";
  return {
    sql: `${verb} INTO ${table} (${names.join(", ")}) VALUES (${names.map(() => "?").join(", ")})`,
    args: argsOf(columns),
  };
}

export function update(table: string, where: Columns, columns: Columns): Statement {
  const equal = (some: Columns): string[] => Object.keys(some).map((name) => `${name} = ?`);
  return {
    sql: `UPDATE ${table} SET ${equal(columns).join(", ")} WHERE ${equal(where).join(" AND ")}`,
    args: [...argsOf(columns), ...argsOf(where)],
  };
}
