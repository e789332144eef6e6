import { refusal } from "@/lib/core/errors";
import type { ReadOptions } from "@/lib/features/tables";
import { cellsIn, faultAt, numberReader, quoted, type Row, type Table, timeReader } from "@/lib/features/tables";
import { type BarRow, faultOf, MAX_BARS } from "./columns";
import type { Layout } from "./file-layout";

export type FileRow = BarRow & { line: number; symbol: string };

const NO_VALUE = /^(|null|nan|n\/a|-)$/i;
const SAYS_UTC = /\b(utc|gmt)\b(?!\s*[+-])/i;

/** The bars of a table, in its own order. A row without any price is a bar that its source lacks, and so a gap. */
export function rowsOf(table: Table, layout: Layout, name: string, options: ReadOptions): FileRow[] {
  const { header, headerLine, time, prices } = layout;
  const priceColumns = Object.values(prices);
  const cellOf = ({ cells }: Row, column: number | undefined): string => cells[column ?? -1] ?? "";
  const timeOf = (row: Row): string =>
    time
      .map((column) => cellOf(row, column))
      .join(" ")
      .trim();
  const isHeader = (row: Row): boolean => row.line <= headerLine || cellOf(row, prices.open) === header?.[prices.open];
  const body: Row[] = [];
  for (const row of table.rows) {
    if (isHeader(row) || priceColumns.every((column) => NO_VALUE.test(cellOf(row, column)))) continue;
    if (body.push(row) > MAX_BARS) throw refusal("too_large", `${name}: over the limit of ${MAX_BARS} bars.`);
  }

  const times = body.map(timeOf);
  const datesOnly = times.every((cell) => !/:|\d{6}Z?$|^\d{5}[.,]/.test(cell) || /^\d{8}$/.test(cell));
  const isUtc = datesOnly || time.some((column) => SAYS_UTC.test(header?.[column] ?? ""));
  const readTime = timeReader(times, name, { ...options, timezone: options.timezone ?? (isUtc ? "UTC" : undefined) });
  const readNumber = numberReader(cellsIn(body, priceColumns), name, options, table.usualDecimalMark);

  return body.map((row) => {
    function number(field: string, column: number | undefined): number {
      const value = readNumber(cellOf(row, column));
      if (value === null) throw faultAt(name, row.line, `the ${field}, ${quoted(cellOf(row, column))}, is not a number.`);
      return Number(value);
    }
    const openedAt = readTime(timeOf(row));
    if (openedAt === null) throw faultAt(name, row.line, `${quoted(timeOf(row))} is not a time.`);
    const bar = {
      line: row.line,
      symbol: cellOf(row, layout.symbol),
      openTimeMs: Date.parse(openedAt),
      open: number("open", prices.open),
      high: number("high", prices.high),
      low: number("low", prices.low),
      close: number("close", prices.close),
      volume: NO_VALUE.test(cellOf(row, layout.volume)) ? 0 : number("volume", layout.volume),
    };
    const fault = faultOf(bar);
    if (fault) throw faultAt(name, row.line, `${fault}.`);
    return bar;
  });
}
