import { decodeText } from "@/lib/core/decode-text";
import { refusal } from "@/lib/core/errors";
import type { History } from "@/lib/core/history/history";
import { checkedOptions, type ReadOptions, readJsonRecords, readTables } from "@/lib/features/tables";
import { readAlpacaActivities } from "@/lib/venues/alpaca/history";
import { isHyperliquid, readHyperliquidFills } from "@/lib/venues/hyperliquid/history";
import { findBinanceLayout, readBinanceTrades } from "../fill-table/binance";
import { readFillTables } from "../fill-table/read-fill-tables";
import { isIbkrActivity, readIbkrActivity } from "../formats/ibkr-activity";
import { isIbkrFlex, readIbkrFlex } from "../formats/ibkr-flex";
import { isMetaTrader, readMetaTrader } from "../formats/metatrader";
import { isSqlite } from "../formats/sqlite-tables";
import { readTradeMemory } from "../formats/tradememory";

export const MAX_HISTORY_BYTES = 192 * 1024 * 1024;
/** JSON, XML and HTML are held whole while they are read, at many times their size. */
export const MAX_DOCUMENT_BYTES = 64 * 1024 * 1024;
const HEAD_BYTES = 4096;
/** A CSV may start with a bracket too, as in "[Export]". */
const JSON_START = /^(\{|\[\s*([[\]{"\d]|null|$)|\/[/*])/;

function checkSize(bytes: Uint8Array, fileName: string, limit: number): void {
  if (bytes.length > limit) throw refusal("too_large", `${fileName}: larger than the limit of ${limit} bytes.`);
}

function readJson(bytes: Uint8Array, fileName: string): History {
  const records = readJsonRecords(decodeText(bytes), fileName);
  return isHyperliquid(records) ? readHyperliquidFills(records, fileName) : readAlpacaActivities(records, fileName);
}

function readTabular(bytes: Uint8Array, fileName: string, options: ReadOptions): History {
  const tables = readTables(bytes, fileName);
  if (options.columns) return readFillTables(tables, fileName, options);
  if (isIbkrActivity(tables)) return readIbkrActivity(tables, fileName, options);
  if (isMetaTrader(tables)) return readMetaTrader(tables, fileName, options);
  const binance = findBinanceLayout(tables);
  return binance ? readBinanceTrades(binance, fileName, options) : readFillTables(tables, fileName, options);
}

function readByContent(bytes: Uint8Array, fileName: string, options: ReadOptions): History {
  if (isSqlite(bytes)) return readTradeMemory(bytes, fileName, options);
  // The head may end inside a character, and then a UTF-8 byte order mark is read as three letters.
  const head = decodeText(bytes.subarray(0, HEAD_BYTES)).replace(/^(ï»¿)?\s*/, "");
  const isJson = JSON_START.test(head);
  if (isJson || head.startsWith("<")) checkSize(bytes, fileName, MAX_DOCUMENT_BYTES);
  if (isIbkrFlex(head)) return readIbkrFlex(decodeText(bytes), fileName, options);
  return isJson ? readJson(bytes, fileName) : readTabular(bytes, fileName, options);
}

/**
 * Reads and checks a whole history file, in the format that its content shows. A fault is refused with its line.
 * So is a file that needs one of `options`, and `questionOf` then says which.
 */
export async function readHistory(bytes: Uint8Array, fileName: string, options: ReadOptions = {}): Promise<History> {
  checkSize(bytes, fileName, MAX_HISTORY_BYTES);
  const history = readByContent(bytes, fileName, checkedOptions(options));
  if (history.fills.length === 0 && !history.reported) throw refusal("invalid_input", `${fileName}: it has no fills.`);
  return history;
}
