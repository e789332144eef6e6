import { basename } from "node:path";
import { z } from "zod";
import { parseInput, refusal } from "@/lib/core/errors";
import { symbolSchema } from "@/lib/core/names";
import {
  cellsIn,
  checkedOptions,
  type FileRow,
  type FileTable,
  faultAt,
  firstRows,
  numberReader,
  quotedCell,
  type ReadOptions,
  readTables,
  spelledTime,
  timeReader,
} from "@/lib/features/tables";
import { type Bars, TIMEFRAME_MS, TIMEFRAMES, type Timeframe, timeframeSchema } from "./bar";
import { BAR_COLUMNS, type BarRow, barsOfRows, faultOf, MAX_BARS } from "./columns";

/** Which cell holds what. */
interface BarFileLayout {
  /** Rows up to this line are titles or the header. */
  headerLine: number;
  header: string[] | null;
  /** One cell, or a date and a time of day. */
  time: number[];
  prices: Record<"open" | "high" | "low" | "close", number>;
  volume: number | undefined;
  symbol: number | undefined;
}

const ROWS_SEARCHED = 50;
const WHOLE_TIMES = ["opentime", "datetime", "timestamp", "gmttime", "localtime", "unix", "t"];
const VOLUMES = ["volume", "tickvol", "tickvolume", "vol", "v"];
const TIME_OF_DAY = /^\d\d?:\d\d/;
const EPOCH = /^\d{10}(\d{3}){0,3}$/;

const isWholeTime = (cell: string): boolean => EPOCH.test(cell) || spelledTime(cell) !== null;
const keyOf = (cell: string): string => cell.toLowerCase().replace(/\(.*\)|\[.*\]|[^\p{L}]/gu, "");

function fromHeader({ line, cells }: FileRow, next: FileRow | undefined): BarFileLayout | null {
  const keys = cells.map(keyOf);
  const find = (...names: string[]): number | undefined => names.map((name) => keys.indexOf(name)).find((index) => index >= 0);
  const price = (name: string, ...others: string[]): number | undefined => find(name, `${name}price`, name.charAt(0), ...others);
  const [open, high, low, close] = [price("open"), price("high"), price("low"), price("close", "closelast", "last")];
  const [date, clock] = [find("date", "dtyyyymmdd"), find("time")];
  const isSplit = date !== undefined && clock !== undefined && !isWholeTime(next?.cells[clock] ?? "");
  const whole = find(...WHOLE_TIMES) ?? clock ?? date;
  if (open === undefined || high === undefined || low === undefined || close === undefined || whole === undefined) return null;
  return {
    headerLine: line,
    header: cells,
    time: isSplit ? [date, clock] : [whole],
    prices: { open, high, low, close },
    volume: find(...VOLUMES),
    symbol: find("symbol", "ticker"),
  };
}

/** MetaTrader 4 and Binance's archives write no header: a time, then open, high, low, close and volume. */
function withoutHeader({ cells }: FileRow): BarFileLayout | null {
  const [first = "", second = ""] = cells;
  const time = TIME_OF_DAY.test(second) ? [0, 1] : [0];
  const open = time.length;
  if (cells.length < open + 4 || !isWholeTime(first)) return null;
  const prices = { open, high: open + 1, low: open + 2, close: open + 3 };
  return { headerLine: 0, header: null, time, prices, volume: open + 4, symbol: undefined };
}

function layoutOf(table: FileTable): BarFileLayout | null {
  const rows = firstRows(table, ROWS_SEARCHED);
  for (const [index, row] of rows.entries()) {
    const layout = fromHeader(row, rows[index + 1]);
    if (layout) return layout;
  }
  // Under a header that was not understood, the order of the columns would be a guess.
  return rows[0] ? withoutHeader(rows[0]) : null;
}

export const MAX_BARS_FILE_BYTES = 64 * 1024 * 1024;

type NumberedBar = BarRow & { line: number; symbol: string };

const NO_VALUE = /^(|null|nan|n\/a|-)$/i;
const SAYS_UTC = /\b(utc|gmt)\b(?!\s*[+-])/i;

/** The bars of a table, in its own order. A row without any price is a bar that its source lacks, and so a gap. */
function rowsOf(table: FileTable, layout: BarFileLayout, name: string, options: ReadOptions): NumberedBar[] {
  const { header, headerLine, time, prices } = layout;
  const priceColumns = Object.values(prices);
  const cellOf = ({ cells }: FileRow, column: number | undefined): string => cells[column ?? -1] ?? "";
  const timeOf = (row: FileRow): string =>
    time
      .map((column) => cellOf(row, column))
      .join(" ")
      .trim();
  const isHeader = (row: FileRow): boolean => row.line <= headerLine || cellOf(row, prices.open) === header?.[prices.open];
  const body: FileRow[] = [];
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
      if (value === null) throw faultAt(name, row.line, `the ${field}, ${quotedCell(cellOf(row, column))}, is not a number.`);
      return Number(value);
    }
    const openedAt = readTime(timeOf(row));
    if (openedAt === null) throw faultAt(name, row.line, `${quotedCell(timeOf(row))} is not a time.`);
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

export interface BarsFileOptions extends Pick<ReadOptions, "timezone" | "dateOrder" | "decimalMark"> {
  /** By default the file's symbol column, or else the start of its name. */
  symbol?: string;
  /** The usual step between its times decides. This only refuses a file with another. */
  timeframe?: string;
}

const seriesSchema = z.object({ symbol: symbolSchema.optional(), timeframe: timeframeSchema.optional() });

function ofOneSymbol(rows: NumberedBar[], name: string, wanted: string | undefined): NumberedBar[] {
  const symbols = [...new Set(rows.map(({ symbol }) => symbol))];
  if (symbols.length <= 1) return rows;
  if (wanted !== undefined && symbols.includes(wanted)) return rows.filter(({ symbol }) => symbol === wanted);
  const some = symbols.slice(0, 5).map(quotedCell).join(", ");
  throw refusal("invalid_input", `${name}: it holds several symbols, such as ${some}. Give one of them with --symbol.`);
}

function inOrder(rows: NumberedBar[], name: string): NumberedBar[] {
  return rows
    .toSorted((a, b) => a.openTimeMs - b.openTimeMs)
    .filter((row, index, sorted) => {
      const before = sorted[index - 1];
      if (before?.openTimeMs !== row.openTimeMs) return true;
      if (BAR_COLUMNS.every((column) => before[column] === row[column])) return false;
      throw faultAt(name, row.line, `line ${before.line} has another bar for the same time.`);
    });
}

function timeframeOf(rows: NumberedBar[], name: string, stated: Timeframe | undefined): Timeframe {
  const steps = rows.slice(1).map((row, index) => ({ row, ms: row.openTimeMs - (rows[index]?.openTimeMs ?? 0) }));
  const usualMs = steps.map(({ ms }) => ms).sort((a, b) => a - b)[Math.floor((steps.length - 1) / 4)] ?? 0;
  // A change of clocks makes a day or a week an hour shorter.
  const leastMs = (timeframe: Timeframe): number =>
    TIMEFRAME_MS[timeframe] - (TIMEFRAME_MS[timeframe] > TIMEFRAME_MS["1h"] ? TIMEFRAME_MS["1h"] : 0);
  const timeframe = TIMEFRAMES.find(
    (each) => usualMs === TIMEFRAME_MS[each] || (TIMEFRAME_MS[each] >= TIMEFRAME_MS["1d"] && usualMs === leastMs(each)),
  );
  if (!timeframe || (stated && stated !== timeframe)) {
    const expected = stated ?? `one of ${TIMEFRAMES.join(", ")}`;
    throw refusal("invalid_input", `${name}: its bars are ${usualMs / 60_000} minutes apart. Expected ${expected}.`);
  }
  const early = steps.find(({ ms }) => ms < leastMs(timeframe));
  if (early) throw faultAt(name, early.row.line, `it opens before the ${timeframe} bar before it has closed.`);
  return timeframe;
}

/** Reads a CSV or workbook of bars, each dated by its opening. */
export function readBarsFile(bytes: Uint8Array, name: string, options: BarsFileOptions = {}): Bars {
  if (bytes.length > MAX_BARS_FILE_BYTES) throw refusal("too_large", `${name}: over the limit of ${MAX_BARS_FILE_BYTES} bytes.`);
  const series = parseInput(seriesSchema, options);
  const readOptions = checkedOptions(options);
  for (const table of readTables(bytes, name)) {
    const layout = layoutOf(table);
    if (!layout) continue;
    const rows = inOrder(ofOneSymbol(rowsOf(table, layout, name, readOptions), name, series.symbol), name);
    if (rows.length < 2) throw refusal("invalid_input", `${name}: it has fewer than two bars.`);
    const named = rows[0]?.symbol || (/[\p{L}\p{N}]{1,40}/u.exec(basename(name))?.[0].toUpperCase() ?? "UNNAMED");
    const symbol = series.symbol ?? parseInput(symbolSchema, named, `${name}: symbol`);
    return barsOfRows(
      { symbol, timeframe: timeframeOf(rows, name, series.timeframe), source: `the file ${basename(name)}` },
      rows,
    );
  }
  throw refusal(
    "invalid_input",
    `${name}: no bars were found. Expected a header with a date or time, open, high, low and close.`,
  );
}
