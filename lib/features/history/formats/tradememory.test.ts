import { expect, test } from "vitest";
import { sqliteFile } from "@/testing/support/formats";
import { readSqliteTables } from "./sqlite-tables";
import { readTradeMemory } from "./tradememory";

const SCHEMA = `
  CREATE TABLE trade_records (id, timestamp, symbol, direction, lot_size, market_context, exit_timestamp, pnl, hold_duration);
  CREATE TABLE episodic_memory (id, timestamp, context_json, direction, entry_price, lot_size, pnl, hold_duration_seconds, reflection);`;
const file = (records, episodes?) =>
  sqliteFile(
    `${SCHEMA} INSERT INTO trade_records VALUES ${records}; ${episodes ? `INSERT INTO episodic_memory VALUES ${episodes};` : ""}`,
  );
const read = (records, episodes?) => readTradeMemory(file(records, episodes), "t.db").reported;
const at = (time) => `2026-03-02T${time}:00.000Z`;

test("merges the two tables by id, keeps a trade that is in one, and tells open from closed", () => {
  const reported = read(
    `('a','2026-03-02T12:00:00','ETH','long',0,'{"entry_price":5}',NULL,0.30000000000000004,NULL),
     ('open','2026-03-02T12:00:00','SOL','short',2,'{}',NULL,NULL,NULL)`,
    `('a','2026-03-02T12:00:00','{"symbol":"ETH"}','long',5,NULL,0.3,3600,'Late'),
     ('b','2026-03-02T15:00:00+02:00','{"symbol":"BTC","entry_time":"2026-03-02T09:00:00Z"}','short',5,2,0,NULL,NULL)`,
  );
  expect(reported?.trades).toMatchObject([
    { id: "a", net: "0.3", peakQty: null, size: null, reflection: "Late", openedAt: at("11:00"), closedAt: at("12:00") },
    { id: "b", symbol: "BTC", net: "0", size: "10", openedAt: at("09:00"), closedAt: at("13:00") },
  ]);
  expect(reported?.open).toEqual({ SOL: "-2" });
});

test("a hold is in minutes, but in seconds on a forwarded order", () => {
  const reported = read(
    `('ord-1','2026-03-02T10:00:00','A','long',1,'{}',NULL,1,120), ('T-1','2026-03-02T10:00:00','A','long',1,'{"price":7}',NULL,1,120)`,
  );
  expect(reported?.trades).toMatchObject([
    { openedAt: at("10:00"), closedAt: at("10:02") },
    { openedAt: at("10:00"), closedAt: at("12:00"), entryPrice: "7" },
  ]);
});

test("reads a database that keeps a write-ahead log, and says what it may lack", () => {
  const bytes = file(`('a','2026-03-02T10:00:00','A','long',1,'{}',NULL,1,NULL)`).fill(2, 18, 20);
  expect(readTradeMemory(bytes, "t.db")).toMatchObject({
    reported: { trades: [{ id: "a" }] },
    gaps: [expect.stringContaining("-wal")],
  });
});

test("refuses a bad row by its id, another program's database, a view and a damaged file", () => {
  const bad = file(`('a','soon','A','long',1,'{}',NULL,1,NULL)`);
  expect(() => readTradeMemory(bad, "t.db")).toThrow('t.db, trade_records row "a": timestamp: expected a time');
  expect(() => readTradeMemory(sqliteFile("CREATE TABLE other (id)"), "t.db")).toThrow("not TradeMemory's");
  expect(() => readTradeMemory(sqliteFile("CREATE VIEW trade_records AS SELECT 1 AS id"), "t.db")).toThrow("not TradeMemory's");
  expect(() => readTradeMemory(bad.subarray(0, 5000), "t.db")).toThrow("damaged or cut short");
});

test.each(["UTF-8", "UTF-16le", "UTF-16be"])("reads text in %s, and survives a broken character", (encoding) => {
  const records = `('é','2026-03-02T12:00:00','ETH','long',2,CAST(x'ffd8' AS TEXT),NULL,1,60)`;
  const bytes = sqliteFile(`PRAGMA encoding = '${encoding}'; ${SCHEMA} INSERT INTO trade_records VALUES ${records};`);
  const [row] = readSqliteTables(bytes, "t.db", ["trade_records"]).get("trade_records");
  expect(row).toMatchObject({ id: "é", symbol: "ETH", lot_size: 2, exit_timestamp: null });
});
