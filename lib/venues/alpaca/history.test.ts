import { expect, test } from "vitest";
import { roundTripsOf } from "@/lib/features/history/trades/round-trips";
import { readJsonRecords } from "@/lib/features/tables/json-records";
import { activitiesFile, alpacaFill } from "@/testing/support/history-files";
import { readAlpacaActivities } from "./history";

const read = (activities) => readAlpacaActivities(readJsonRecords(activitiesFile(activities).toString(), "a.json"), "a.json");
const BUY = alpacaFill("buy", "15:00:00");
const sell = (id, qty, more = {}) => alpacaFill(id, "16:00:00", { side: "sell", qty, ...more });
const split = (id, qty) => ({ id, activity_type: "SPLIT", symbol: "ACME", date: "2026-03-04", qty });
const AFTER_SPLIT = sell("after", "40", { price: "26", transaction_time: "2026-03-04T15:00:00Z" });

test("shares the next day's regulatory fee among the sales, once and to the last digit", () => {
  const fee = {
    id: "f",
    activity_type: "FEE",
    date: "2026-03-03",
    net_amount: "-0.1",
    description: "REG fee for proceed of $900",
  };
  const { fills } = read([BUY, sell("a", "3"), sell("b", "6"), fee, fee]);
  expect(fills.map((fill) => fill.fee)).toEqual(["0", "0.0333333333", "0.0666666667"]);
});

test("a fee for no trade is stated, and charged to none", () => {
  const history = read([
    BUY,
    sell("a", "10"),
    { id: "f", activity_type: "FEE", date: "2026-03-02", net_amount: "-25", description: "Wire" },
  ]);
  expect(roundTripsOf(history).net).toEqual({ USD: "0" });
  expect(history.gaps).toEqual([expect.stringContaining("belong to none of these fills")]);
});

test("a crypto fee comes out of the coins bought, and out of the dollars of a sale", () => {
  const symbol = "ETH/USD";
  const fee = { activity_type: "CFEE", date: "2026-03-02" };
  const history = read([
    { ...BUY, symbol },
    sell("a", "9.9", { symbol, price: "110" }),
    { ...fee, id: "f", symbol: "ETHUSD", qty: "-0.1", net_amount: "0" },
    { ...fee, id: "g", net_amount: "-2" },
  ]);
  expect(roundTripsOf(history)).toEqual(expect.objectContaining({ net: { USD: "87" }, open: {} }));
});

test.each([
  ["shares out and in", [split("out", "-10"), split("in", "40")], undefined],
  ["only the net change", [split("net", "30")], [expect.stringContaining("worked out from the 10 shares")]],
])("follows a split that lists %s", (_form, lines, gaps) => {
  const history = read([BUY, ...lines, AFTER_SPLIT]);
  expect(history.splits).toMatchObject([{ id: "split-ACME-2026-03-04", ratio: "4" }]);
  expect(history.gaps).toEqual(gaps);
  expect(roundTripsOf(history).net).toEqual({ USD: "40" });
});

test("a short that is flat across a split makes nothing", () => {
  const cover = { ...AFTER_SPLIT, side: "buy", price: "25" };
  const history = read([{ ...BUY, side: "sell_short" }, split("out", "10"), split("in", "-40"), cover]);
  expect(roundTripsOf(history)).toEqual(expect.objectContaining({ net: { USD: "0" }, open: {} }));
});

test("the split of a position from before the history is not taken for a long's", () => {
  const lines = [split("out", "10"), split("in", "-40")];
  expect(read(lines.map((line) => ({ ...line, activity_sub_type: "FSPLIT" }))).splits).toMatchObject([{ ratio: "4" }]);
  expect(read(lines)).toMatchObject({ gaps: [expect.stringContaining("was not applied")] });
});

test("an option is for 100 shares", () => {
  const symbol = "ACME260320C00100000";
  expect(roundTripsOf(read([{ ...BUY, symbol }, sell("a", "10", { symbol, price: "101" })])).net).toEqual({ USD: "1000" });
});

test("an assignment closes the contracts at 0, and delivers the shares at the strike", () => {
  const symbol = "ACME260302C00105000";
  const event = { id: "e", date: "2026-03-02" };
  const history = read([
    { ...event, activity_type: "OPASN", symbol, qty: "1" },
    { ...event, activity_type: "OPTRD", symbol: "ACME", qty: "-100", price: "105" },
    { ...BUY, qty: "100" },
    sell("call", "1", { symbol, price: "2", side: "sell_short" }),
  ]);
  expect(roundTripsOf(history).trades.map(({ net }) => net)).toEqual(["200", "500"]);
});
