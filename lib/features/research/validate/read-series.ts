import { decodeText } from "@/lib/core/decode-text";
import { parseInput, refusal } from "@/lib/core/errors";
import { firstRows, isZip, readTables } from "@/lib/features/tables";
import { seriesOfTrades } from "./from-trades";
import { readQuantConnect } from "./quantconnect";
import { type FileOptions, fileOptionsSchema, MAX_VALIDATION_BYTES } from "./request";
import { readReturnsTable } from "./returns-table";
import type { ReturnSeries } from "./series";
import { type Sheet, sheetOf } from "./sheet";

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
