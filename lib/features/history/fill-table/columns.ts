import { refusal } from "@/lib/core/errors";
import { ask, firstRows, quoted, type Row, type Table } from "@/lib/features/tables";
import { FIELDS, type Field, headersOf, plainHeader } from "./fields";
import { directionOf } from "./words";

export type Columns = Partial<Record<Field, number>>;

export interface Layout {
  table: Table;
  header: Row;
  columns: Columns;
}

/** The header is looked for among this many rows. */
export const HEAD_ROWS = 100;
const MAX_HEADERS_NAMED = 30;

const columnNamed = ({ cells }: Row, name: string): number => {
  const exact = cells.indexOf(name.trim());
  return exact >= 0 ? exact : cells.findIndex((cell) => cell.toLowerCase() === name.trim().toLowerCase());
};

export function columnsOf(header: Row, below: readonly Row[], given: Record<string, string>): Columns {
  const columns: Columns = {};
  for (const field of FIELDS) {
    const column = given[field] ? columnNamed(header, given[field]) : -1;
    if (column >= 0) columns[field] = column;
  }
  const taken = new Set(Object.values(columns));
  const plain = header.cells.map((cell, column) => (taken.has(column) ? "" : plainHeader(cell)));
  for (const field of FIELDS.filter((name) => !given[name])) {
    const candidates = headersOf(field)
      .map((name) => plain.indexOf(name))
      .filter((column) => column >= 0);
    // "Type" is the side in one export, and limit or market in another.
    const holdsSides = (column: number): boolean => below.some(({ cells }) => directionOf(cells[column] ?? ""));
    const column =
      field === "side" ? (candidates.find(holdsSides) ?? candidates.find((at) => plain[at] !== "type")) : candidates[0];
    if (column !== undefined) columns[field] = column;
  }
  return columns;
}

export function askForColumns(header: Row, missing: string[], fileName: string): Error {
  const headers = header.cells.filter(Boolean);
  const named = headers.slice(0, MAX_HEADERS_NAMED).map(quoted).join(", ");
  const why = `${fileName}, line ${header.line}: no column was found for ${missing.join(", ")}. The headers are ${named}.`;
  return ask({ needs: "columns", headers, missing }, why);
}

function missingIn(columns: Columns, given: Record<string, string>): Field[] {
  const needed: Field[] = [columns.date === undefined ? "time" : "date", "symbol", "qty", "price"];
  return FIELDS.filter((field) => (needed.includes(field) || given[field]) && columns[field] === undefined);
}

/** Every table that has the columns of a fill, under whatever title rows. If none has, the likeliest header is asked about. */
export function findLayouts(tables: readonly Table[], fileName: string, given: Record<string, string> = {}): Layout[] {
  const unknown = Object.keys(given).find((field) => !FIELDS.includes(field as Field));
  if (unknown !== undefined) {
    throw refusal("invalid_input", `${quoted(unknown)} is not a field of a fill. The fields are ${FIELDS.join(", ")}.`);
  }
  const candidates = tables.map((table) => {
    const rows = firstRows(table, HEAD_ROWS);
    return rows.map((header, index): Layout => ({ table, header, columns: columnsOf(header, rows.slice(index + 1), given) }));
  });
  const found = candidates.flatMap((layouts) => layouts.find(({ columns }) => missingIn(columns, given).length === 0) ?? []);
  if (found.length > 0) return found;

  const likeness = ({ header, columns }: Layout): number =>
    Object.keys(columns).length + header.cells.filter((cell) => /^\D+$/.test(cell)).length;
  const [best] = candidates.flat().toSorted((a, b) => likeness(b) - likeness(a));
  if (!best || best.header.cells.length < 4) {
    throw refusal(
      "invalid_input",
      `${fileName}: it has no fills. Expected a broker's export, or a table with a time, symbol, side, quantity and price.`,
    );
  }
  const missing = missingIn(best.columns, given);
  throw askForColumns(best.header, best.columns.side === undefined && !given.side ? [...missing, "side"] : missing, fileName);
}
