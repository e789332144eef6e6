import { refusal } from "@/lib/core/errors";
import { faultAt, quotedCell } from "@/lib/features/tables";
import { momentsOf } from "../statistics/sharpe";
import { byBenchmarkTrend } from "./regimes";
import type { FileOptions, ValueKind } from "./request";
import { changesOf, groupedBy, periodsPerYearOf, type RegimeGroups, type ReturnSeries } from "./series";
import { isMissing, keyOf, looksNumeric, type Sheet } from "./sheet";

const TRADING_DAYS = 252;
const MAX_REGIMES = 50;
const TIME = /^(?:date|time|datetime|timestamp|day|month|week)(?:utc)?$/;
const RETURN = /^(?:daily|monthly|weekly|net|strategy)?(?:returns?|ret)(?:pct|percent)?$/;
const EQUITY = /equity|^nav$|balance|^(?:portfolio|account)value$|^(?:adj)?close$|^price$/;
const MONEY = /^(?:daily|net)?(?:pnl|pl|profit|profitloss)/;
const GIVE_VALUES = "Say what the numbers are with --values fraction, percent, equity or money.";

function kindOf(sheet: Sheet, column: number): ValueKind | undefined {
  const header = sheet.headers[column] ?? "";
  if (/%|pct|percent/i.test(header) || sheet.rows.some(({ cells }) => cells[column]?.includes("%"))) return "percent";
  if (/return/.test(keyOf(header))) return undefined;
  if (EQUITY.test(keyOf(header))) return "equity";
  return MONEY.test(keyOf(header)) ? "money" : undefined;
}

/** In the order of the file's rows. A level stays a level. */
function valuesOf(sheet: Sheet, column: number, kind: ValueKind | undefined): number[] {
  const values = sheet.numbers(column).map((value, i) => {
    const percent = kind === "percent" || sheet.rows[i]?.cells[column]?.includes("%");
    return percent ? value / 100 : value;
  });
  const refuse = (wrong: (value: number) => boolean, why: string): void => {
    const row = sheet.rows[values.findIndex(wrong)];
    if (row) throw faultAt(sheet.name, row.line, `${quotedCell(row.cells[column] ?? "")} ${why}`);
  };
  if (kind === "equity") refuse((value) => value <= 0, "is not above zero, so no return can be computed from it.");
  else if (kind !== "money") refuse((value) => value < -1, `is a loss of more than everything. ${GIVE_VALUES}`);
  if (kind === undefined) refuse((value) => value > 1, `would be a return of over 100% in one period. ${GIVE_VALUES}`);
  return values;
}

function strategyColumns(sheet: Sheet, taken: readonly number[], { column, variants }: FileOptions): number[] {
  const holdsNumbers = (index: number): boolean => sheet.rows.slice(0, 20).some(({ cells }) => looksNumeric(cells[index] ?? ""));
  const countsRows = (index: number): boolean =>
    sheet.rows.length > 2 && sheet.rows.every(({ cells }, i) => Number(cells[index]) === Number(sheet.rows[0]?.cells[index]) + i);
  const free = [...sheet.headers.keys()].filter((index) => !taken.includes(index) && holdsNumbers(index));
  const numeric = free.length > 1 ? free.filter((index) => !countsRows(index)) : free;
  const listed = numeric
    .slice(0, 10)
    .map((index) => quotedCell(sheet.headers[index] ?? ""))
    .join(", ");
  if (numeric.length === 0) throw refusal("invalid_input", `${sheet.name}: no column holds returns.`);
  if (column !== undefined) {
    const named = free.find((index) => keyOf(sheet.headers[index] ?? "") === keyOf(column));
    if (named === undefined)
      throw refusal("invalid_input", `${sheet.name}: no column ${quotedCell(column)} holds numbers. There are ${listed}.`);
    return variants ? [named, ...numeric.filter((index) => index !== named)] : [named];
  }
  if (variants || numeric.length === 1) return numeric;
  const usual = numeric.filter((index) => RETURN.test(keyOf(sheet.headers[index] ?? "")));
  if (usual.length === 1) return usual;
  throw refusal(
    "invalid_input",
    `${sheet.name}: several columns hold numbers (${listed}). Give --column, or --variants if each is a strategy that was tried.`,
  );
}

function inTimeOrder(sheet: Sheet, times: readonly number[] | null): number[] {
  const order = [...sheet.rows.keys()];
  if (!times) return order;
  order.sort((a, b) => (times[a] ?? 0) - (times[b] ?? 0));
  const repeat = order.findIndex((row, i) => i > 0 && times[row] === times[order[i - 1] ?? 0]);
  const lineAt = (index: number): number => sheet.rows[order[index] ?? 0]?.line ?? 0;
  if (repeat > 0)
    throw faultAt(
      sheet.name,
      lineAt(repeat),
      `it has the same time as line ${lineAt(repeat - 1)}. Expected one row for each period.`,
    );
  return order;
}

export function readReturnsTable(sheet: Sheet, options: FileOptions): ReturnSeries {
  const named = sheet.find(TIME);
  const time = named >= 0 ? named : sheet.headers.findIndex((_, column) => sheet.headers.length > 1 && sheet.isTimes(column));
  const [regime, benchmark] = [sheet.find(/^regime$/), sheet.find(/^benchmark/)];
  const columns = strategyColumns(sheet, [time, regime, benchmark], options);
  const notes: string[] = [];
  // A column of changes starts with a gap, where there was nothing to change from.
  if (columns.every((column) => isMissing(sheet.rows[0]?.cells[column] ?? "")))
    notes.push(`Line ${sheet.rows.shift()?.line} has no return, and is left out.`);

  const times = time < 0 ? null : sheet.times(time);
  const order = inTimeOrder(sheet, times);
  const kind = options.values ?? kindOf(sheet, columns[0] ?? 0);
  const sorted = <Value>(values: readonly Value[]): Value[] => order.map((row) => values[row] as Value);
  const periods = <Value>(values: readonly Value[]): Value[] => sorted(values).slice(kind === "equity" ? 1 : 0);
  const returnsOf = (column: number): number[] => {
    const values = sorted(valuesOf(sheet, column, kind));
    return kind === "equity" ? changesOf(values) : values;
  };
  const strategies = columns.map((column) => ({ column, returns: returnsOf(column) }));
  if (options.column === undefined && strategies.length > 1) {
    const sharpes = new Map(strategies.map(({ column, returns }) => [column, momentsOf(returns).sharpe]));
    strategies.sort((a, b) => (sharpes.get(b.column) ?? 0) - (sharpes.get(a.column) ?? 0));
    notes.push(
      `Of ${strategies.length} variants, ${quotedCell(sheet.headers[strategies[0]?.column ?? 0] ?? "")} did best, and is the one judged.`,
    );
  }
  const [returns = [], ...rivals] = strategies.map((strategy) => strategy.returns);
  if (kind === undefined && returns.length > 0 && returns.every((value) => value >= 0) && returns.some((value) => value > 0))
    throw refusal("invalid_input", `${sheet.name}: no period has a loss, so these may be running totals. ${GIVE_VALUES}`);

  let regimes: RegimeGroups | undefined;
  if (regime >= 0) {
    const labels = sheet.rows.map(({ cells }) => (cells[regime] ?? "").slice(0, 40).toLowerCase());
    regimes = { basis: "regime column", groups: groupedBy(periods(labels), returns) };
    if (regimes.groups.length > MAX_REGIMES)
      throw refusal("too_large", `${sheet.name}: more than the limit of ${MAX_REGIMES} regimes.`);
  } else if (benchmark >= 0) regimes = byBenchmarkTrend(returnsOf(benchmark), returns);
  return {
    name: sheet.name,
    format: "returns",
    unit: kind === "money" ? "money" : "fraction",
    returns,
    timesMs: times && periods(times),
    periodsPerYear: times ? periodsPerYearOf(sorted(times)) : TRADING_DAYS,
    rivals,
    regimes,
    notes,
  };
}
