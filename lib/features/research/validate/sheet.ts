import { refusal } from "@/lib/core/errors";
import { type FileRow, type FileTable, faultAt, numberReader, quotedCell, timeReader, toHalfWidth } from "@/lib/features/tables";
import type { FileOptions } from "./request";
import { checkLength } from "./series";

const MAX_CELLS = 2_000_000;
const TITLE_ROWS = 30;
const FOOTER = /^(?:(?:grand )?totals?|sum|average|mean)\b/i;

export const keyOf = (header: string): string =>
  toHalfWidth(header)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
export const looksNumeric = (cell: string): boolean => /^[^\p{L}]*\d[^\p{L}]*(?:e[+-]?\d+)?$/iu.test(cell);
const MISSING = /^(?:|nan|null|none|na|#?n\/a)$/i;
export const isMissing = (cell: string): boolean => MISSING.test(cell);
const DATE_LIKE = /\d[-/.年]\s?\d+[-/.月]\s?\d|^\d{4}-\d\d$|^\d{8}$|^\d{10}(?:\d{3})*$|\p{L}{3}.*\d\d/u;

/** Spreadsheets and pandas write more digits than an exact decimal may hold, and a statistic has no use for them. */
const FLOAT = /^-?\d*\.\d{4,}(?:e[+-]?\d+)?$/i;

/** A row of units, such as $ or %, belongs to the names above it. */
function headerOf(last: string[] | undefined, above: string[] | undefined): string[] | undefined {
  if (!last || above?.length !== last.length || last.some((cell) => keyOf(cell) !== "")) return last;
  return above.map((name, column) => `${name} ${last[column]}`.trim());
}

export function sheetOf(table: FileTable, name: string, options: FileOptions) {
  const all: FileRow[] = [];
  let cells = 0;
  for (const row of table.rows) {
    cells += row.cells.length;
    checkLength(all.push(row) - TITLE_ROWS, name);
    if (cells > MAX_CELLS) throw refusal("too_large", `${name}: more than the limit of ${MAX_CELLS} cells.`);
  }
  const filled = (row: FileRow): string[] => row.cells.filter((cell) => cell !== "");
  const usualWidth = filled(all[Math.floor(all.length / 2)] ?? { line: 0, cells: [] }).length;
  const isData = (row: FileRow): boolean =>
    row.cells.some(looksNumeric) && (filled(row).length >= usualWidth || /^[-+]?\d[-\d.,/:+ TZ]*$/.test(row.cells[0] ?? ""));
  const start = all.findIndex(isData);
  if (start < 0 || start > TITLE_ROWS)
    throw refusal("invalid_input", `${name}: expected rows of numbers, such as "2026-03-02,0.004".`);
  const header = headerOf(all[start - 1]?.cells, all[start - 2]?.cells);
  const rows = all.slice(start).filter((row) => !header || row.cells.join() !== header.join());
  if (FOOTER.test(rows.at(-1)?.cells[0] ?? "")) rows.pop();
  const headers = header ?? (rows[0]?.cells ?? []).map(() => "");
  const overfull = rows.find((row) => row.cells.slice(headers.length).some(Boolean));
  if (overfull)
    throw faultAt(name, overfull.line, `it has more than the ${headers.length} columns expected. Is a number's comma unquoted?`);

  const cellsOf = (column: number): string[] => rows.map((row) => toHalfWidth(row.cells[column] ?? ""));
  const fault = (index: number, column: number, expected: string): never => {
    const [row, title] = [rows[index], headers[column] ? quotedCell(headers[column]) : column + 1];
    throw faultAt(
      name,
      row?.line ?? 0,
      `expected ${expected} in column ${title}, but found ${quotedCell(row?.cells[column] ?? "")}.`,
    );
  };
  return {
    name,
    /** As written. Empty texts where the file has no header. */
    headers,
    rows,
    /** The first column whose header, in lower case and without punctuation, matches; or -1. */
    find: (pattern: RegExp) => headers.findIndex((title) => pattern.test(keyOf(title))),
    isTimes: (column: number) => rows.slice(0, 5).every((row) => DATE_LIKE.test(toHalfWidth(row.cells[column] ?? ""))),
    numbers(column: number): number[] {
      const texts = cellsOf(column).map((cell) => cell.replace(/\s*%(?=\)?$)/, ""));
      const read = numberReader(texts, name, options, table.usualDecimalMark);
      return texts.map((cell, i) => {
        const value = Number(FLOAT.test(cell) ? cell : (read(cell) ?? Number.NaN));
        return Math.abs(value) < 1e18 ? value : fault(i, column, "a number");
      });
    },
    times(column: number): number[] {
      const texts = cellsOf(column).map((cell) => (/^\d{4}-\d\d$/.test(cell) ? `${cell}-01` : cell));
      // Only the order and spacing of periods matter, and a zone changes neither.
      const read = timeReader(texts, name, { dateOrder: options.dateOrder, timezone: "UTC" });
      return texts.map((cell, i) => Date.parse(read(cell) ?? fault(i, column, "a date")));
    },
  };
}

/** A table's rows of data, with readers that name the line of a cell they cannot read. */
export type Sheet = ReturnType<typeof sheetOf>;
