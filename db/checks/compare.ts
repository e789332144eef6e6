import type { Reader } from "@/db/database";
import { quoted, type ViewProblem } from "@/db/findings";
import { listOf, marksFor, pagesOf, selectFrom, storedCopyOf, type ViewRow, type ViewTable, valuesOf } from "./view-table";

export interface DifferingRow {
  key: ViewRow;
  /** Undefined when the log gives no such row. */
  rebuilt: ViewRow | undefined;
  problems: ViewProblem[];
}

interface ColumnDifference {
  column: string;
  stored: unknown;
  rebuilt: unknown;
}

/** Compares a rebuilt view with the copy of the stored one, both in the scratch database. */
export async function* differingRows(scratch: Reader, table: ViewTable): AsyncGenerator<DifferingRow> {
  const copy = storedCopyOf(table);
  const expected = { ...table, name: table.rebuiltIn };
  const findStored = `${selectFrom(copy)} WHERE (${listOf(table.key)}) = (${marksFor(table.key)})`;
  for await (const rows of pagesOf(scratch, copy, hasNoMatch(copy, expected, table.key))) {
    for (const stored of rows) yield describeRow(table, stored, undefined);
  }
  for await (const rows of pagesOf(scratch, expected, hasNoMatch(expected, copy, table.columns))) {
    for (const rebuilt of rows) {
      const row = describeRow(table, await scratch.get<ViewRow>(findStored, valuesOf(rebuilt, table.key)), rebuilt);
      if (row.problems.length > 0) yield row;
    }
  }
}

function hasNoMatch(table: ViewTable, other: ViewTable, columns: readonly string[]): string {
  const matches = columns.map(
    (column) => `"${other.name}"."${column}" ${table.key.includes(column) ? "=" : "IS"} "${table.name}"."${column}"`,
  );
  return `NOT EXISTS (SELECT 1 FROM "${other.name}" WHERE ${matches.join(" AND ")})`;
}

export function describeRow(table: ViewTable, stored: ViewRow | undefined, rebuilt: ViewRow | undefined): DifferingRow {
  const key = Object.fromEntries(table.key.map((column) => [column, (stored ?? rebuilt)?.[column] ?? null]));
  const place = `${table.name} (${table.key.map((column) => `${column} ${quoted(key[column])}`).join(", ")})`;
  const shared = { kind: "view", table: table.name, key } as const;
  if (!stored || !rebuilt) {
    const message = `${place}: ${stored ? "the row is stored, but the log gives no such row" : "the log gives this row, but it is not stored"}.`;
    return { key, rebuilt, problems: [{ ...shared, column: null, stored: stored ?? null, rebuilt: rebuilt ?? null, message }] };
  }
  const problems = table.columns
    .flatMap((column) => differences(column, parsedIfJson(stored[column]), parsedIfJson(rebuilt[column])))
    .map((found) => ({
      ...shared,
      column: found.column,
      stored: found.stored ?? null,
      rebuilt: found.rebuilt ?? null,
      message: `${place}: ${found.column} is stored as ${quoted(found.stored)}, but the log gives ${quoted(found.rebuilt)}.`,
    }));
  return { key, rebuilt, problems };
}

/** The log sorts the keys of an object and the writer does not, so JSON is compared by value. */
function parsedIfJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function differences(column: string, stored: unknown, rebuilt: unknown): ColumnDifference[] {
  if (!isObject(stored) || !isObject(rebuilt) || Array.isArray(stored) !== Array.isArray(rebuilt)) {
    return stored === rebuilt ? [] : [{ column, stored, rebuilt }];
  }
  const names = new Set([...Object.keys(stored), ...Object.keys(rebuilt)]);
  return [...names].flatMap((name) => differences(`${column}.${name}`, stored[name], rebuilt[name]));
}
