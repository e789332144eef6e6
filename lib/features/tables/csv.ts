import Papa from "papaparse";
import { type FileRow, type FileTable, faultAt, MAX_COLUMNS, toHalfWidth } from "./table";

const DELIMITERS = [",", ";", "\t", "|"];
const SAMPLE_CHARACTERS = 32 * 1024;
/** The text is parsed a window at a time, so a row can be no longer than this. */
export const MAX_ROW_CHARACTERS = 256 * 1024;
/** Excel's way to state the delimiter, on a first line of its own. */
const STATED_DELIMITER = /^"?sep=(.)"?(?=\n)/i;
/** Exports write ="007" to stop a spreadsheet from reading text as a number. */
const KEPT_AS_TEXT = /^="(.*)"$/;

export function readCsv(content: string, fileName: string): FileTable {
  const lines = content.replace(/\r\n?/g, "\n");
  const stated = STATED_DELIMITER.exec(lines);
  const delimiter = stated?.[1] ?? delimiterOf(lines.slice(0, SAMPLE_CHARACTERS));
  const rows = { [Symbol.iterator]: () => rowsOf(lines, stated?.[0].length ?? 0, delimiter, fileName) };
  return { kind: "csv", name: "", rows, usualDecimalMark: delimiter === "," ? "." : undefined };
}

/** The one that cuts the most rows into many cells. Title rows and stacked tables defeat the parser's own guess. */
function delimiterOf(sample: string): string {
  const scoreOf = (delimiter: string): number => {
    const widths = Papa.parse<string[]>(sample, { delimiter, newline: "\n" }).data.map((cells) => cells.length);
    // A header has no decimal commas, so the true delimiter splits at least one more row than they do.
    const score = widths.filter((width) => width > 2).length * MAX_COLUMNS + Math.max(0, ...widths);
    if (score !== 2) return score;
    // Two columns: a comma that splits no more rows than another delimiter is a decimal mark.
    return score + (widths.filter((width) => width === 2).length - (delimiter === "," ? 0.5 : 0)) / (widths.length + 1);
  };
  const scores = DELIMITERS.map(scoreOf);
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",";
}

function tidy(cell: string): string {
  const trimmed = toHalfWidth(cell).trim();
  return trimmed.startsWith("=") ? trimmed.replace(KEPT_AS_TEXT, "$1") : trimmed;
}

function* rowsOf(content: string, start: number, delimiter: string, fileName: string): Generator<FileRow> {
  let line = 1;
  for (let offset = start; offset < content.length; ) {
    const window = content.slice(offset, offset + MAX_ROW_CHARACTERS);
    const { data, errors } = Papa.parse<string[]>(window, { delimiter, newline: "\n" });
    // The window's last row may be cut short, and is left for the next one.
    const isLast = offset + window.length === content.length;
    if (!isLast) data.pop();
    if (data.length === 0 && !isLast) {
      throw faultAt(fileName, line, `a quote is never closed, or the row is over the limit of ${MAX_ROW_CHARACTERS} characters.`);
    }
    for (const [index, raw] of data.entries()) {
      if (errors[0]?.row === index) throw faultAt(fileName, line, "a quote is never closed, or stands inside a quoted cell.");
      if (raw.length > MAX_COLUMNS) throw faultAt(fileName, line, `the row is over the limit of ${MAX_COLUMNS} columns.`);
      const cells = raw.map(tidy);
      if (cells.some(Boolean)) yield { line, cells };
      for (let breaks = linesIn(raw); breaks > 0; breaks -= 1) {
        offset = content.indexOf("\n", offset) + 1 || content.length;
        line += 1;
      }
    }
    if (isLast) return;
  }
}

const linesIn = (cells: readonly string[]): number =>
  cells.reduce((lines, cell) => (cell.includes("\n") ? lines + cell.split("\n").length - 1 : lines), 1);
