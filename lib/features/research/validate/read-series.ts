import { decodeText } from "@/lib/core/decode-text";
import { parseInput, refusal } from "@/lib/core/errors";
import { DAY_MS } from "@/lib/core/time";
import { firstRows, isZip, readJsonRecords, readTables } from "@/lib/features/tables";
import { seriesOfTrades } from "./from-trades";
import { byBenchmarkTrend } from "./regimes";
import { type FileOptions, fileOptionsSchema, MAX_VALIDATION_BYTES } from "./request";
import { readReturnsTable } from "./returns-table";
import { changesOf, checkLength, periodsPerYearOf, type ReturnSeries } from "./series";
import { type Sheet, sheetOf } from "./sheet";

const LAST_SECOND = 32_503_680_000;

/** LEAN has written its keys in both PascalCase and camelCase. */
function child(parent: unknown, key: string): unknown {
  if (typeof parent !== "object" || parent === null) return undefined;
  return Object.entries(parent).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
}

/** The last value of each UTC day. A point is {x, y}, [time, value] or [time, open, high, low, close]. */
function closesByDay(points: readonly unknown[], place: string): Map<number, number> {
  const read = points.flatMap((point, index) => {
    const [seconds, value]: unknown[] = Array.isArray(point)
      ? [point[0], point.slice(1).at(-1)]
      : [child(point, "x"), child(point, "y")];
    if (value === null) return [];
    if (typeof seconds === "number" && seconds > 0 && seconds < LAST_SECOND && Number.isFinite(value))
      return [{ seconds, value: Number(value) }];
    throw refusal("invalid_input", `${place}, point ${index + 1}: expected a time in seconds and a number.`);
  });
  read.sort((a, b) => a.seconds - b.seconds);
  return new Map(read.map(({ seconds, value }) => [Math.floor((seconds * 1000) / DAY_MS) * DAY_MS, value]));
}

/** A LEAN result file, or the API's answer that wraps one. */
function readQuantConnect(text: string, name: string): ReturnSeries {
  const root = readJsonRecords(text, name)[0]?.value;
  const charts = [root, child(root, "backtest"), child(root, "results"), child(root, "result")]
    .map((result) => child(result, "charts"))
    .find(Boolean);
  const pointsOf = (chart: string, series: string): unknown[] => {
    const values = child(child(child(child(charts, chart), "series"), series), "values");
    return Array.isArray(values) ? values : [];
  };
  const equity = closesByDay(pointsOf("Strategy Equity", "Equity"), `${name}, Strategy Equity`);
  if (equity.size === 0)
    throw refusal(
      "invalid_input",
      `${name}: expected a QuantConnect result with the chart "Strategy Equity" and its series "Equity".`,
    );
  checkLength(equity.size, name);
  const ruin = [...equity].find(([, value]) => value <= 0);
  if (ruin)
    throw refusal(
      "invalid_input",
      `${name}: equity is ${ruin[1]} on ${new Date(ruin[0]).toISOString().slice(0, 10)}, so it has no return.`,
    );

  const days = [...equity.keys()];
  const returns = changesOf([...equity.values()]);
  const benchmark = closesByDay(pointsOf("Benchmark", "Benchmark"), `${name}, Benchmark`);
  let latest = benchmark.values().next().value ?? 0;
  const levels = days.map((day) => {
    latest = benchmark.get(day) ?? latest;
    return latest;
  });
  const hasBenchmark = levels.every((level) => level > 0) && new Set(levels).size > 1;
  return {
    name,
    format: "quantconnect",
    unit: "fraction",
    returns,
    timesMs: days.slice(1),
    periodsPerYear: periodsPerYearOf(days),
    ...(hasBenchmark && { regimes: byBenchmarkTrend(changesOf(levels), returns) }),
    notes: ["Returns are from the last equity of each UTC day."],
  };
}

/** QuantConnect's list of trades, whose P&L is before fees. Null for any other table. */
function readTradeList(sheet: Sheet): ReturnSeries | null {
  const [entry, exit, gross, fee] = [
    sheet.find(/^entrytime$/),
    sheet.find(/^exittime$/),
    sheet.find(/^pl$/),
    sheet.find(/^fees$/),
  ];
  if (entry < 0 || exit < 0 || gross < 0) return null;
  const [opened, closed, fees] = [sheet.times(entry), sheet.times(exit), fee < 0 ? [] : sheet.numbers(fee)];
  const trades = sheet
    .numbers(gross)
    .map((result, i) => ({ openedMs: opened[i] ?? null, closedMs: closed[i] ?? 0, net: result - (fees[i] ?? 0) }));
  const series = seriesOfTrades(trades, sheet.name, "quantconnect");
  return fee < 0 ? { ...series, notes: [...series.notes, "There is no Fees column, so none were subtracted."] } : series;
}

/** A table of returns, or a QuantConnect result or trade list. The content tells which. */
export function readSeriesFile(bytes: Uint8Array, name: string, given: FileOptions = {}): ReturnSeries {
  const options = parseInput(fileOptionsSchema, given);
  if (bytes.length > MAX_VALIDATION_BYTES)
    throw refusal("too_large", `${name}: larger than the limit of ${MAX_VALIDATION_BYTES} bytes.`);
  const text = isZip(bytes) ? "" : decodeText(bytes);
  if (/^\s*[{[]/.test(text) || /"Strategy Equity"\s*:/.test(text)) return readQuantConnect(text, name);

  const [table, another] = readTables(bytes, name).filter((candidate) => firstRows(candidate, 1).length > 0);
  if (!table) throw refusal("invalid_input", `${name}: it holds no rows.`);
  const sheet = sheetOf(table, name, options);
  const series = readTradeList(sheet) ?? readReturnsTable(sheet, options);
  return another ? { ...series, notes: ["Only the first sheet or table was read.", ...series.notes] } : series;
}
