import { expect, test } from "vitest";
import type { HistoryFill } from "@/lib/core/history/history";
import { HOUR_MS, iso } from "@/lib/core/time";
import { rememberTrade } from "@/lib/features/memory/outcomes/remember-trade";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { importHistory } from "../import/import-history";
import { readHistoryOverview } from "./accounts";
import { pageTrades, readLossReports } from "./read-report";
import type { TradesParams } from "./selection";

/** Fifteen times over: two losses, a larger third, and a win. */
const FILLS = Array.from({ length: 60 }, (_, index): HistoryFill[] => {
  const [qty, exit] = [index % 4 === 2 ? "30" : "10", index % 4 === 3 ? "12" : "9"];
  const at = (hour: number) => iso(Date.UTC(2025, 0, 1 + index) + hour * HOUR_MS);
  const common = { symbol: index % 2 ? "ODD" : "EVEN", qty, fee: "0" };
  return [
    { ...common, id: `b${index}`, orderId: `b${index}`, at: at(0), side: "buy", price: "10" },
    { ...common, id: `s${index}`, orderId: `s${index}`, at: at(2), side: "sell", price: exit },
  ];
}).flat();

async function imported() {
  const desk = await openTestDesk();
  const history = {
    format: "csv",
    venue: "past",
    currency: "USD",
    fills: FILLS,
    repeats: 0,
    skipped: {},
    gaps: ["May is missing."],
  };
  await importHistory(desk.gate, OPERATOR, { history });
  return { ...desk, list: (params: Partial<TradesParams>) => pageTrades(desk.db, OPERATOR, { account: "past", ...params }) };
}

test("each figure of an imported history leads to exactly its trades", async () => {
  const { db, list } = await imported();
  const { reports, gaps } = await readLossReports(db, OPERATOR, { account: "past" });
  const report = reports[0] ?? expect.unreachable();
  expect(gaps).toEqual(["May is missing."]);
  expect(report).toMatchObject({ trades: 60, net: "-450", suggestion: { maxSizeAfterLosses: { losses: 2 } } });
  expect(report.sizeAfterLosses.sizedUpAfterStreak).toEqual({ trades: 15, net: "-450" });
  expect((await list({ group: "sized_up_after_streak" })).total).toEqual(report.sizeAfterLosses.sizedUpAfterStreak);
  expect((await list({ group: "losers" })).total).toEqual(report.losers);
  expect(report.worstSymbols).toEqual([{ symbol: "EVEN", ...(await list({ symbol: "EVEN" })).total }]);
  expect(report.worstHours).toEqual([{ hour: 0, ...(await list({ hour: 0 })).total }]);
  expect((await list({ hour: 2 })).rows).toEqual([]);
  expect((await list({ trade: report.worstTrades[0]?.id })).rows).toMatchObject([
    { net: "-30", sizedUp: true, afterStreak: true },
  ]);
});

test("pages hold every trade once, and a page past the end is the last", async () => {
  const { list } = await imported();
  const [first, last] = [await list({ order: "worst" }), await list({ order: "worst", page: 9 })];
  expect(last).toMatchObject({ page: 2, pages: 2 });
  expect(new Set([...first.rows, ...last.rows].map(({ id }) => id)).size).toBe(60);
  expect([first.rows[0]?.net, last.rows.at(-1)?.net]).toEqual(["-30", "20"]);
});

test("a trade made through the gate names the decision that opened it", async () => {
  const desk = await openTestDesk();
  const entry = await desk.propose(buy(2));
  desk.clock.advanceMs(1000);
  await desk.propose({ type: "close", symbol: "ACME" });
  await desk.snapshot();
  expect((await pageTrades(desk.db, AGENT, { account: ACCOUNT })).rows).toMatchObject([{ origin: "gate", decisionId: entry.id }]);
});

test("nobody sees the history of an account out of their reach", async () => {
  const { db } = await imported();
  expect(await readHistoryOverview(db, OPERATOR, {})).toMatchObject({
    accounts: [{ id: "past", trades: 60 }],
    imports: [{ account: "past", newFills: 120 }],
  });
  expect(await readHistoryOverview(db, AGENT, {})).toEqual({ accounts: [], next: null, imports: [] });
  await expect(readLossReports(db, AGENT, { account: "past" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(pageTrades(db, AGENT, { account: "past" })).rejects.toMatchObject({ code: "forbidden" });
});

test("no account can take the address of the import page, which would hide its report", async () => {
  const { gate } = await openTestDesk();
  const history = { format: "csv", venue: "import", currency: "USD", fills: FILLS, repeats: 0, skipped: {} };
  await expect(importHistory(gate, OPERATOR, { history })).rejects.toThrow("is the address of a page");
});

test("a report is kept until the account's trades change, and is still refused to an outsider", async () => {
  const { db, gate } = await imported();
  const read = async (actor = OPERATOR) => (await readLossReports(db, actor, { account: "past" })).reports;
  const trade = { symbol: "ODD", direction: "long", net: "-50" } as const;
  const first = await read();
  await rememberTrade(gate, OPERATOR, { account: ACCOUNT, trade });
  expect(await read()).toBe(first);
  await expect(read(AGENT)).rejects.toMatchObject({ code: "forbidden" });
  await rememberTrade(gate, OPERATOR, { account: "past", trade });
  expect(await read()).toMatchObject([{ trades: 61, net: "-500" }]);
});
