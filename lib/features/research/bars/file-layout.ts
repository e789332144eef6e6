import { type FileRow, type FileTable, firstRows, spelledTime } from "@/lib/features/tables";

/** Which cell holds what. */
export interface BarFileLayout {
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

export function layoutOf(table: FileTable): BarFileLayout | null {
  const rows = firstRows(table, ROWS_SEARCHED);
  for (const [index, row] of rows.entries()) {
    const layout = fromHeader(row, rows[index + 1]);
    if (layout) return layout;
  }
  // Under a header that was not understood, the order of the columns would be a guess.
  return rows[0] ? withoutHeader(rows[0]) : null;
}
