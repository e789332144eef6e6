import { type Refusal, refusal } from "@/lib/core/errors";

export interface FileRow {
  /** Where the row starts in the file, or its number on the sheet. From 1. */
  line: number;
  /** Trimmed text. A workbook's numbers are spelled like 1234.5, and its dates like 2026-03-02 15:04:05. */
  cells: string[];
}

export interface FileTable {
  kind: "csv" | "xlsx" | "html";
  /** A sheet's name; otherwise empty. */
  name: string;
  /** Without blank rows. It can be walked again and again: a CSV is parsed as it is walked. */
  rows: Iterable<FileRow>;
  /** The mark that the kind of file implies when no number settles it. */
  usualDecimalMark?: ".";
}

export const MAX_COLUMNS = 1000;

export const faultAt = (fileName: string, line: number, message: string): Refusal =>
  refusal("invalid_input", `${fileName}, line ${line}: ${message}`);

/** A cell as it is shown in an error: short, and with control characters escaped. */
export const quotedCell = (cell: string): string => JSON.stringify(cell.length > 60 ? `${cell.slice(0, 60)}…` : cell);

/** East Asian keyboards type letters, digits and brackets at full width. */
export const toHalfWidth = (text: string): string => text.replace(/[！-～]+/g, (wide) => wide.normalize("NFKC"));

export function firstRows({ rows }: FileTable, count: number): FileRow[] {
  const first: FileRow[] = [];
  for (const row of rows) if (first.push(row) >= count) break;
  return first;
}

export function* cellsIn(rows: Iterable<FileRow>, columns: readonly number[]): Generator<string> {
  for (const { cells } of rows) for (const column of columns) yield cells[column] ?? "";
}
