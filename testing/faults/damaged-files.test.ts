// @module-tag slow
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isRefusal } from "@/lib/core/errors";
import { readMandate, starterMandate } from "@/lib/core/mandate/file";
import { readScenarios } from "@/lib/features/fixtures/scenarios/scenario-file";
import { readHistory } from "@/lib/features/history/import/read-history";
import { roundTripsOf } from "@/lib/features/history/trades/round-trips";
import { readBarsFile } from "@/lib/features/research/bars/read-file";
import { readSeriesFile } from "@/lib/features/research/validate/read-series";
import { sqliteFile } from "../support/formats";
import { alpacaFill } from "../support/history-files";
import { workbook } from "../support/tables";
import { damagedBytes, damagedText, SEEDED } from "./damage";

const NAME = "input-file";
const lines = (...rows) => rows.join("\n");
const days = (row) => Array.from({ length: 6 }, (_, n) => row(`2026-03-0${n + 1}`, n));
const html = (...rows) =>
  `<table>${lines(...rows.map((row) => `<tr><td>${row.replaceAll("|", "</td><td>")}</td></tr>`))}</table>`;

const FILLS = lines(...readFileSync("examples/fills.csv", "utf8").split("\n").slice(0, 4));
const cell = (text) => (Number(text) ? `<c><v>${text}</v></c>` : `<c t="inlineStr"><is><t>${text}</t></is></c>`);
const SHEET = FILLS.split("\n")
  .map((row, index) => `<row r="${index + 1}">${row.split(",").map(cell).join("")}</row>`)
  .join("");
const hyperliquid = (time, side, startPosition) =>
  `{"coin":"ETH","px":"10","sz":"2","side":"${side}","time":${time},"startPosition":"${startPosition}","closedPnl":"0","oid":7,"hash":"0x0","fee":"0.1"}`;

const HISTORIES = {
  "a table of fills": FILLS,
  "a Binance export": lines(
    "Date(UTC),Pair,Side,Price,Executed,Amount,Fee",
    "2026-03-02 10:00:00,BTCUSDT,BUY,100,2BTC,200USDT,0.002BTC",
    "2026-03-02 11:00:00,BTCUSDT,SELL,110,1BTC,110USDT,0.11USDT",
  ),
  "an IBKR statement": lines(
    "Statement,Header,Field Name,Field Value",
    "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds,Comm/Fee,Code",
    'Trades,Data,Order,Stocks,USD,ACME,"2026-03-02, 10:00:00",10,10.5,-105,-1,O',
    'Trades,Data,Order,Stocks,USD,ACME,"2026-03-04, 10:00:00",-20,6,120,-1,C',
    "Corporate Actions,Header,Asset Category,Currency,Date/Time,Description,Quantity",
    'Corporate Actions,Data,Stocks,USD,"2026-03-03, 20:25:00","ACME(US01) Split 2 for 1 (ACME, ACME INC, US01)",10',
  ),
  "an IBKR Flex report":
    '<FlexQueryResponse><Trade currency="USD" symbol="ACME" dateTime="20260302;100000" quantity="10" tradePrice="10.5" multiplier="1" ibCommission="-1" /></FlexQueryResponse>',
  "a MetaTrader report": html(
    "Account:|123 (EUR, Demo-Server, demo, Hedge)",
    "Time|Deal|Symbol|Type|Direction|Volume|Price|Order|Commission|Fee|Swap|Profit|Balance|Comment",
    "2026.03.02 10:02:00|2|XAUUSD|buy|in|0.1|2 000.00|2|-3.00|0.00|0.00|0.00|0.00|",
    "2026.03.02 10:03:00|3|XAUUSD|sell|out|0.1|2 100.00|3|0.00|0.00|-1.50|1 000.00|0.00|",
  ),
  "Hyperliquid's fills": `[${hyperliquid(1772409600000, "B", 0)},${hyperliquid(1772409700000, "A", 2)}]`,
  "Alpaca's activities": JSON.stringify([
    alpacaFill("a", "15:00:00"),
    alpacaFill("b", "16:00:00", { side: "sell", qty: "4" }),
    { id: "f", activity_type: "FEE", date: "2026-03-03", net_amount: "-0.1", description: "REG fee for proceed of $400" },
    { id: "s", activity_type: "SPLIT", symbol: "ACME", date: "2026-03-04", qty: "6" },
  ]),
};

const JOURNAL = sqliteFile(`PRAGMA page_size = 512;
  CREATE TABLE trade_records (id, timestamp, symbol, direction, lot_size, market_context, exit_timestamp, pnl, hold_duration);
  INSERT INTO trade_records VALUES ('a', '2026-03-02T12:00:00', 'ETH', 'long', 2, '{"entry_price":5}', NULL, 0.3, 60);`);

const SCENARIO = `title: A buy
start: 2026-03-02T15:00:00Z
symbols: { X: { bid: 1, ask: 1 } }
accounts:
  A: { cash: 10, mandate: { symbols: [X] } }
steps:
  - snapshot: { as: s1 }
  - propose: { requestId: "r{n}", action: { type: order, symbol: X, side: buy, qty: 10 } }
    times: 2
    expect: { verdicts: { allowed: 1 } }
`;

const history = async (bytes) => roundTripsOf(await readHistory(bytes, NAME, { timezone: "UTC" }));
const text = (read, good) => [read, Buffer.from(good), damagedText(good).map((damaged) => Buffer.from(damaged))];
const series = (bytes) => readSeriesFile(bytes, NAME);

test.for([
  ...Object.entries(HISTORIES).map(([name, good]) => [name, ...text(history, good)]),
  ["a workbook's sheet", history, workbook(SHEET), damagedText(SHEET).map((sheet) => workbook(sheet))],
  ["a workbook's archive", history, workbook(SHEET), damagedBytes(workbook(SHEET))],
  ["a TradeMemory database", history, JOURNAL, damagedBytes(JOURNAL)],
  ["a mandate", ...text((bytes) => readMandate(bytes, NAME), starterMandate().replace(/^#.*\n/gm, ""))],
  ["a scenario", ...text((bytes) => readScenarios(bytes, NAME), SCENARIO)],
  [
    "a file of bars",
    ...text(
      (bytes) => readBarsFile(bytes, NAME),
      lines("time,open,high,low,close,volume", ...days((day) => `${day},10,12,9,11,500`)),
    ),
  ],
  ["a file of returns", ...text(series, lines("date,return", ...days((day, n) => `${day},${(n - 2) / 100}`)))],
  ["an equity curve", ...text(series, lines("date,equity", ...days((day, n) => `${day},10${n}`)))],
])("%s, however damaged, is read as finite figures or refused by name", async ([, read, good, damaged]) => {
  await read(good);
  let refused = 0;
  const finite = (_key, value) => {
    if (typeof value === "number") expect(value).toSatisfy(Number.isFinite);
    return value;
  };
  const property = fc.asyncProperty(damaged, async (bytes) => {
    try {
      JSON.stringify(await read(bytes), finite);
    } catch (error) {
      if (!isRefusal(error)) throw new Error(`${error.stack}\non ${Buffer.from(bytes)}`);
      expect(error.message).toContain(NAME);
      refused++;
    }
  });
  await fc.assert(property, SEEDED);
  expect(refused).toBeGreaterThan(0);
});
