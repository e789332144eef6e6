import { expect, test } from "vitest";
import { readTables } from "@/lib/features/tables/read-tables";
import { workbook } from "@/testing/support/tables";
import { roundTripsOf } from "../trades/round-trips";
import { isMetaTrader, readMetaTrader } from "./metatrader";

const HEADER = "Time|Deal|Symbol|Type|Direction|Volume|Price|Order|Commission|Fee|Swap|Profit|Balance|Comment";
const ACCOUNT = "Account:|123 (EUR, Demo-Server, demo, Hedge)";
const DEPOSIT = "2026.03.02 08:00:00|1||balance|||||0.00|0.00|0.00|10 000.00|10 000.00|";
const deal = (ticket, type, direction, profit, { volume = "0.1", price = "2 000.00", costs = "0.00|0.00|0.00" } = {}) =>
  `2026.03.02 10:0${ticket}:00|${ticket}|XAUUSD|${type}|${direction}|${volume}|${price}|${ticket}|${costs}|${profit}|0.00|`;
const IN = deal(2, "buy", "in", "0.00", { costs: "-3.00|-0.50|0.00" });
const OUT = deal(3, "sell", "out", "1 000.00", { price: "2 100.00", costs: "0.00|0.00|-1.50" });

function tables(rows) {
  const html = `<table>${rows.map((row) => `<tr><td>${row.replaceAll("|", "</td><td>")}</td></tr>`).join("\n")}</table>`;
  return readTables(Buffer.from(`\uFEFF${html}`, "utf16le"), "r.html");
}
const read = (rows, options = {}) => readMetaTrader(tables(rows), "r.html", { timezone: "Europe/Athens", ...options });

test("takes the report's profit with commission, fee and swap, and no deposit, total or open position", () => {
  const after = ["|-3.00|-0.50|-1.50|1 000.00", "Open Positions", "2026.03.02 11:00:00|9|XAUUSD|buy|0.1|2 000.00"];
  const history = read([ACCOUNT, "Deals", HEADER, DEPOSIT, IN, OUT, ...after]);
  expect(history).toMatchObject({ skipped: { balance: 1 }, fills: [{ at: "2026-03-02T08:02:00.000Z" }, {}] });
  expect(roundTripsOf(history).net).toEqual({ EUR: "995" });
});

test("reads another language, a hidden Cost column and newest first", () => {
  const header = "Время|Сделка|Символ|Тип|Направление|Объем|Цена|Ордер|Издержки|Комиссия|Сбор|Своп|Прибыль|Баланс|Комментарий";
  const rows = ["Валюта:|EUR", header, ...[OUT, IN, DEPOSIT].map((row) => row.split("|").toSpliced(8, 0, "").join("|"))];
  expect(isMetaTrader(tables(rows))).toBe(true);
  expect(read(rows)).toEqual(read([ACCOUNT, HEADER, DEPOSIT, IN, OUT]));
});

test("reads a report that went through a spreadsheet", () => {
  const edited = read([ACCOUNT, HEADER, IN.replaceAll("|2|", "|2.0|"), OUT, "Total|5||||0.2"]);
  expect(edited).toEqual(read([ACCOUNT, HEADER, IN, OUT]));
});

test("keeps a long and a short apart in a hedging account", () => {
  const history = read([
    ACCOUNT,
    HEADER,
    deal(2, "buy", "in", "0"),
    deal(3, "sell", "in", "0"),
    deal(4, "sell", "out", "5"),
    deal(5, "buy", "out by", "-7"),
  ]);
  expect(roundTripsOf(history).trades).toMatchObject([
    { direction: "long", net: "5" },
    { direction: "short", net: "-7" },
  ]);
});

test("a reversal closes one trade and opens the next", () => {
  const history = read(["Currency:|USD", HEADER, deal(2, "buy", "in", "0"), deal(3, "sell", "in/out", "5", { volume: "0.3" })]);
  expect(roundTripsOf(history)).toMatchObject({ net: { USD: "5" }, open: { XAUUSD: "-0.2" } });
});

test("a close of a position older than the report counts its profit, and opens nothing", () => {
  const trips = roundTripsOf(read([ACCOUNT, HEADER, OUT]));
  expect(trips.trades).toMatchObject([{ direction: "long", net: "998.5", openedAt: null }]);
  expect(trips.open).toEqual({});
});

test("measures R from the stop of the opening order", () => {
  const orders = [
    "Open Time|Order|Symbol|Type|Volume|Price|S / L|T / P",
    "2026.03.02 10:02:00|2|XAUUSD|buy|0.1 / 0.1|market|1 950.00|",
  ];
  expect(roundTripsOf(read([ACCOUNT, ...orders, HEADER, IN, OUT])).trades[0]?.r).toBeCloseTo(1.99);
});

test("asks for the zone and the currency, and names a bad line", () => {
  expect(() => read([ACCOUNT, HEADER, IN], { timezone: undefined })).toThrow("--timezone");
  expect(() => read([HEADER, IN])).toThrow("--currency");
  expect(() => read([ACCOUNT, HEADER, IN, deal(3, "sell", "out", "x")])).toThrow(
    'line 4: Profit: expected a number, but found "x"',
  );
  expect(() => read([ACCOUNT, HEADER, IN, deal(3, "sell", "", "1")])).toThrow("line 4: Direction:");
});

test("a workbook in UTF-16, with merged cells and a row of formulas, gives the HTML report's result", () => {
  const cellOf = (text) =>
    /^-?[\d ]+\.\d\d$/.test(text) ? `<c><v>${text.replace(" ", "")}</v></c>` : `<c t="str"><v>${text}</v></c>`;
  const rows = [ACCOUNT.replace("|", "|||"), HEADER, DEPOSIT, IN, OUT].map(
    (row) => `<row>${row.split("|").map(cellOf).join("")}</row>`,
  );
  const totals = '<row><c r="L6"><f>SUM(L3:L5)</f><v>11000</v></c></row>';
  const sheets = readTables(workbook(rows.join("") + totals, [], "utf16le"), "r.xlsx");
  expect(readMetaTrader(sheets, "r.xlsx", { timezone: "Europe/Athens" })).toEqual(read([ACCOUNT, HEADER, DEPOSIT, IN, OUT]));
});

test("refuses an added column that would make the balance pass for the profit", () => {
  const header = "Zeit|Trade|Symbol|Typ|Richtung|Volumen|Preis|Auftrag|Kommission|Gebühr|Swap|Gewinn|Kontostand|Kommentar|Notiz";
  const opening = IN.replace(/0\.00\|$/, "9 996.50||mine");
  expect(() => read([ACCOUNT, header, opening])).toThrow(/Kontostand.*no columns added/);
});
