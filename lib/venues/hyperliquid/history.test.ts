import { expect, test } from "vitest";
import { roundTripsOf } from "@/lib/features/history/trades/round-trips";
import { readJsonRecords } from "@/lib/features/tables/json-records";
import { activitiesFile } from "@/testing/support/history-files";
import { readHyperliquidFills } from "./history";

const T = Date.UTC(2026, 2, 2);
const fill = (ms, side, sz, startPosition, more = {}) => ({
  coin: "kPEPE",
  px: "10",
  sz,
  side,
  time: T + ms,
  startPosition,
  closedPnl: "0.0",
  oid: 7,
  hash: "0x0",
  fee: "0.0",
  ...more,
});
const read = (fills) => readHyperliquidFills(readJsonRecords(activitiesFile(fills).toString(), "h.json"), "h.json");

test("sorts a newest-first reply without reversing fills of one millisecond", () => {
  const history = read([
    fill(9, "A", "2", "3", { closedPnl: "4" }),
    fill(9, "A", "1", "1", { closedPnl: "2", fee: "-0.5" }),
    fill(0, "B", "3", "0.0", { fee: "1" }),
  ]);
  expect(history.fills.map(({ qty }) => qty)).toEqual(["3", "2", "1"]);
  expect(roundTripsOf(history)).toMatchObject({ trades: [{ symbol: "kPEPE" }], net: { USDC: "5.5" }, gaps: [] });
});

test("a fill has one id with or without its tid, and overlapping pages count once", () => {
  const old = fill(0, "B", "3", "0.0");
  const served = { ...old, tid: 55, feeToken: "USDC" };
  expect(read([served, served])).toMatchObject({ repeats: 1, fills: read([old]).fills });
});

test("fills that differ only in their tid are distinct", () => {
  const { fills } = read([fill(0, "B", "1", "0", { tid: 1 }), fill(0, "B", "1", "0", { tid: 2 })]);
  expect(new Set(fills.map(({ id }) => id)).size).toBe(2);
});

test("a self-trade is two fills that move nothing", () => {
  const history = read([fill(0, "B", "3", "0"), fill(1, "A", "3", "3", { tid: 9 }), fill(1, "B", "3", "3", { tid: 9 })]);
  expect(history.fills).toHaveLength(3);
  expect(roundTripsOf(history)).toMatchObject({ trades: [], open: { kPEPE: "3" }, gaps: [] });
});

test("a spot purchase pays its fee in the coin, and the sale names the quote token", () => {
  const history = read([
    fill(0, "B", "10", "0", { coin: "@7", fee: "0.1", feeToken: "HYPE" }),
    fill(1, "A", "9.9", "9.9", { coin: "@7", px: "11", fee: "0.9", feeToken: "USDH", closedPnl: "9.9" }),
  ]);
  expect(roundTripsOf(history).net).toEqual({ USDH: "8" });
});

const asSlices = (fills) => fills.map((inner) => ({ fill: inner, twapId: 1 }));

test("no slice is lost where several of one millisecond start at one position, or name none", () => {
  const selfTrades = [1, 2, 3].flatMap((tid) => [fill(1, "A", "2", "3", { tid }), fill(1, "B", "2", "3", { tid })]);
  const history = read(asSlices([fill(0, "B", "3", "0"), ...selfTrades]));
  expect([history.fills.length, history.repeats]).toEqual([7, 0]);
  expect(read(asSlices(["1", "2", "3"].map((sz) => fill(0, "B", sz, undefined)))).fills).toHaveLength(3);
});

test("spot slices of one millisecond follow each other, though each pays its fee in the coin", () => {
  const buys = ["0", "9.9", "19.8"].map((start) => fill(0, "B", "10", start, { coin: "@7", fee: "0.1", feeToken: "HYPE" }));
  for (const fills of [buys, buys.toReversed()]) {
    expect(roundTripsOf(read(asSlices(fills)))).toMatchObject({ open: { "@7": "29.7" }, gaps: [] });
  }
});

test.each([
  [{ side: "S" }, "h.json, line 2: side: expected B or A"],
  [{ time: T / 1000 }, "line 2: time: expected milliseconds"],
  [{ sz: undefined }, "line 2: sz: is missing, and a Hyperliquid fill has it"],
])("refuses %j", (fields, message) => {
  expect(() => read([fill(0, "B", "1", "0", fields)])).toThrow(message);
});
