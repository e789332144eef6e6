import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sqliteFile } from "@/testing/support/formats";
import { readHistory } from "../import/read-history";
import { roundTripsOf } from "../trades/round-trips";

const SAMPLES = "../shared/samples";
const present = existsSync(`${SAMPLES}/expected.json`);
const expected = present ? JSON.parse(readFileSync(`${SAMPLES}/expected.json`, "utf8")).import : {};

describe.skipIf(!present)("recorded files", () => {
  test.each(Object.keys(expected))("%s gives its figures", async (name) => {
    const { args = [], ...figures } = expected[name];
    const history = await readHistory(readFileSync(`${SAMPLES}/${name}`), name, { timezone: args[1] });
    const { trades, net, open } = roundTripsOf(history);
    const found = { fills: history.fills.length, trades: trades.length, net, open };

    expect(Object.fromEntries(Object.entries(found).filter(([key]) => key in figures))).toEqual(figures);
    expect(new Set(history.fills.map(({ id }) => id)).size).toBe(figures.fills);
  });

  test("the TradeMemory database gives its stated totals", async () => {
    const history = await readHistory(sqliteFile(readFileSync(`${SAMPLES}/tradememory/legacy.sql`, "utf8")), "legacy.db");
    const { trades, net, open } = roundTripsOf(history);
    const netOf = (symbol) =>
      trades.filter((trade) => trade.symbol === symbol).reduce((total, trade) => total + Number(trade.net), 0);

    expect({ net, open }).toEqual({ net: { USD: "-74.75" }, open: { MSFT: "2" } });
    expect(trades.map((trade) => Math.sign(Number(trade.net))).sort()).toEqual([-1, -1, -1, 0, 1, 1, 1]);
    expect(["XAUUSD", "ETH", "AAPL", "EURUSD", "SOL"].map(netOf)).toEqual([50, -151.25, -20.5, 47, 0]);
    expect(history.reported?.beliefs).toHaveLength(1);
    expect(history.reported?.plans.map(({ status }) => status)).toEqual(["active", "expired"]);
  });
});
