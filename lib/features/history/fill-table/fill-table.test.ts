import { expect, test } from "vitest";
import { questionOf } from "@/lib/features/tables";
import { workbook } from "@/testing/support/tables";
import { readHistory } from "../import/read-history";
import { roundTripsOf } from "../trades/round-trips";

const HEADER = "Time,Symbol,Side,Quantity,Price,Fee,Currency";
const BUY = "2026-03-02T15:00:00Z,ACME,buy,10,1000.5,1,USD";
const SELL = "2026-03-13T16:00:00Z,ACME,sell,10,1002,1,USD";
const file = (...lines) => lines.join("\n");
const CLEAN = file(HEADER, BUY, SELL);
const read = (content, options = {}) => readHistory(Buffer.from(content), "f.csv", options);
const sheet = CLEAN.split("\n").map(
  (line) => `<row>${line.replace(/([^,]+),?/g, '<c t="inlineStr"><is><t>$1</t></is></c>')}</row>`,
);

test("a table of fills gives its round trips", async () => {
  expect(roundTripsOf(await read(CLEAN))).toMatchObject({ net: { USD: "13" }, open: {} });
});

test.each([
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["semicolons and decimal commas", CLEAN.replaceAll(",", ";").replace("1000.5", "1.000,50")],
  [
    "titles, blanks and a total",
    file("My trades, 2026", "", HEADER, BUY, ",,,", HEADER, SELL, "Total,,,20,,2,", "End of report"),
  ],
  ["the newest first", file(HEADER, SELL, BUY)],
  ["a deposit and funding", file(HEADER, "2026-03-01,,Deposit,,5000,,USD", BUY, "2026-03-03,ACME,funding_fee,,,2,USD", SELL)],
  ["negative commissions", CLEAN.replaceAll(",1,", ",-1,")],
  ["a row of units, and wide letters", file(HEADER, ",,,shares,USD,USD,", BUY.replace("buy", "ＢＵＹ"), SELL)],
  ["a workbook", workbook(sheet.join(""))],
  [
    "signed quantities and a split time",
    file(
      "Date,Time (UTC+1),Ticker,Qty,Price (USD),Comm",
      "02/03/2026,16:00,acme,10,1000.5,1",
      "13/03/2026,17:00,acme,-10,1002,1",
    ),
  ],
])("%s gives the clean file's fills", async (_form, content) => {
  expect((await read(content)).fills).toEqual((await read(CLEAN)).fills);
});

test.each([
  ["timezone", CLEAN.replaceAll("Z,", ","), { timezone: "UTC" }],
  ["dateOrder", file(HEADER, BUY.replace("2026-03-02T", "03/02/2026 ")), { dateOrder: "mdy" }],
  ["decimalMark", file(HEADER, BUY.replace("1000.5", '"1000,500"').replace("1000,500", "1,000")), { decimalMark: "." }],
  ["currency", CLEAN.replaceAll(",USD", ","), { currency: "usd" }],
  ["columns", CLEAN.replace("Quantity", "Stück"), { columns: { qty: "Stück" } }],
  ["columns", CLEAN.replace("Side", "Way"), { columns: { side: "Way" } }],
])("asks for %s, and reads the file once it is given", async (needs, content, answer) => {
  expect(await read(content).catch(questionOf)).toMatchObject({ needs });
  expect((await read(content, answer)).fills[0]).toMatchObject({ at: "2026-03-02T15:00:00.000Z", qty: "10", currency: "USD" });
});

test.each([
  [SELL.replace("1002", "n/a"), "line 3: Price: expected a number"],
  [SELL.replace("1002", "1,002"), "line 3: the row has 8 cells"],
  [SELL.replace("sell", "hold"), "line 3: Side: expected buy or sell"],
  [SELL.replace(",10,", ",0,"), "line 3: Quantity:"],
  [SELL.replace("03-13", "02-30"), "line 3: Time:"],
  [SELL.slice(0, 25), "line 3: Quantity:"],
])("refuses %s by its line", async (row, message) => {
  await expect(read(file(HEADER, BUY, row))).rejects.toThrow(message);
});

test("identical rows are distinct fills unless they share an id", async () => {
  expect(new Set((await read(file(HEADER, BUY, BUY))).fills.map(({ id }) => id)).size).toBe(2);
  expect(await read(file(`${HEADER},Fill ID`, `${BUY},7`, `${BUY},7`))).toMatchObject({ repeats: 1, fills: [{ id: "7" }] });
  await expect(read(file(`${HEADER},Fill ID`, `${BUY},7`, `${SELL},7`))).rejects.toThrow("line 3: Fill ID:");
});

test.each([
  ["Pair,Side,Price,Executed,Amount,Fee", '1INCHUSDT,BUY,0.5,"2,0051INCH","1,002.5USDT",2.01INCH'],
  ["Market,Type,Price,Amount,Total,Fee,Fee Coin", "1INCHUSDT,BUY,0.5,2005,1002.5,2,1INCH"],
  ["Pair,Base Asset,Quote Asset,Type,Price,Amount,Total,Fee,Fee Coin", "1INCH/USDT,1INCH,USDT,BUY,0.5,2005,1002.5,2,1INCH"],
])("Binance's layout %s leaves what was bought, less the fee", async (header, row) => {
  const history = await read(file(`Date(UTC),${header}`, `2026-03-02 15:00:00,${row}`));
  expect(history).toMatchObject({ format: "binance", currency: "USDT" });
  expect(roundTripsOf(history).open).toEqual({ "1INCHUSDT": "2003" });
});

test("a Binance export saved again with decimal commas keeps the points in its units", async () => {
  const { fills } = await read(
    file("Date(UTC);Pair;Side;Price;Executed;Amount;Fee", "2026-03-02 15:00;ADAUSDT;BUY;0,35;1.500ADA;0.525USDT;0.0015ADA"),
  );
  expect(fills).toMatchObject([{ price: "0.35", qty: "1.5", fee: "0.0015" }]);
});

test("a table of fills may name an asset outside ASCII, in its pair and as its fee's unit", async () => {
  const { fills } = await read(
    file("time,symbol,side,qty,price,fee", "2026-03-02T15:00:00Z,币安人生/USDT,buy,100,0.25,0.1币安人生"),
  );
  expect(fills).toMatchObject([
    { symbol: "币安人生/USDT", currency: "USDT", fee: "0.1", feeCurrency: "币安人生", feeInAsset: true },
  ]);
});

test("a multiplier outside ASCII is not taken for a unit", async () => {
  const table = file("time,symbol,side,qty,price", "2026-03-02T15:00:00Z,BTC/JPY,buy,1,950万円");
  await expect(read(table)).rejects.toThrow("expected a number");
});
