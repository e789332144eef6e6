import { refusal } from "@/lib/core/errors";
import { type FileRow, type FileTable, firstRows, needsOption, quotedCell } from "@/lib/features/tables";
import { directionOf, FILL_FIELDS, type FillField, headersOf, plainHeader } from "./fields";

type Columns = Partial<Record<FillField, number>>;

export interface Layout {
  table: FileTable;
  header: FileRow;
  columns: Columns;
}

/** The header is looked for among this many rows. */
export const HEAD_ROWS = 100;
const MAX_HEADERS_NAMED = 30;

const columnNamed = ({ cells }: FileRow, name: string): number => {
  const exact = cells.indexOf(name.trim());
  return exact >= 0 ? exact : cells.findIndex((cell) => cell.toLowerCase() === name.trim().toLowerCase());
};

export function findFillColumns(header: FileRow, below: readonly FileRow[], given: Record<string, string>): Columns {
  const columns: Columns = {};
  for (const field of FILL_FIELDS) {
    const column = given[field] ? columnNamed(header, given[field]) : -1;
    if (column >= 0) columns[field] = column;
  }
  const taken = new Set(Object.values(columns));
  const plain = header.cells.map((cell, column) => (taken.has(column) ? "" : plainHeader(cell)));
  for (const field of FILL_FIELDS.filter((name) => !given[name])) {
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

export function askForColumns(header: FileRow, missing: string[], fileName: string): Error {
  const headers = header.cells.filter(Boolean);
  const named = headers.slice(0, MAX_HEADERS_NAMED).map(quotedCell).join(", ");
  const why = `${fileName}, line ${header.line}: no column was found for ${missing.join(", ")}. The headers are ${named}.`;
  return needsOption({ needs: "columns", headers, missing }, why);
}

function missingIn(columns: Columns, given: Record<string, string>): FillField[] {
  const needed: FillField[] = [columns.date === undefined ? "time" : "date", "symbol", "qty", "price"];
  return FILL_FIELDS.filter((field) => (needed.includes(field) || given[field]) && columns[field] === undefined);
}

/** Every table that has the columns of a fill, under whatever title rows. If none has, the likeliest header is asked about. */
export function findLayouts(tables: readonly FileTable[], fileName: string, given: Record<string, string> = {}): Layout[] {
  const unknown = Object.keys(given).find((field) => !FILL_FIELDS.includes(field as FillField));
  if (unknown !== undefined) {
    throw refusal("invalid_input", `${quotedCell(unknown)} is not a field of a fill. The fields are ${FILL_FIELDS.join(", ")}.`);
  }
  const candidates = tables.map((table) => {
    const rows = firstRows(table, HEAD_ROWS);
    return rows.map(
      (header, index): Layout => ({ table, header, columns: findFillColumns(header, rows.slice(index + 1), given) }),
    );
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
