// @module-tag slow
import { expect, test } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { HistoryFill } from "@/lib/core/history/history";
import { rememberTrade } from "@/lib/features/memory/outcomes/remember-trade";
import { activePlans } from "@/lib/features/plans/plans";
import { ACCOUNT, AGENT, buy, openTestDesk } from "@/testing/support/desk";
import { fillsOf, historyOf } from "@/testing/support/fills";
import { loadHistory } from "../trades/merge-history";
import { roundTripsOf } from "../trades/round-trips";
import { countTrades, eachTrade, listTrades } from "../trades/trade-store";
import { type ImportRequest, importHistory } from "./import-history";

const FILLS = fillsOf([10, 100], [-10, 101], [10, 100], [-10, 97], [4, 100]);
const manyFills = (count: number) => fillsOf(...Array.from({ length: count }, (_, n) => [n % 2 ? -1 : 1, 10 + (n % 2)] as const));

async function open() {
  const desk = await openTestDesk();
  const run = (fills: HistoryFill[], request?: Partial<ImportRequest>) =>
    importHistory(desk.gate, COMMAND_LINE, { history: historyOf(fills), ...request });
  const nets = async (account = "broker", knownBySeq?: number) =>
    (await listTrades(desk.db, { account, knownBySeq })).map(({ net }) => net);
  return { desk, run, nets };
}

test("a second import adds nothing, and an overlapping one only what is new", async () => {
  const { desk, run, nets } = await open();
  expect(await run(FILLS.slice(0, 3))).toMatchObject({ account: "broker", newFills: 3, trades: 1, open: { ACME: "10" } });
  const events = await desk.events();
  expect(await run(FILLS.slice(0, 3))).toMatchObject({ fills: 3, newFills: 0, trades: 1, net: { USD: "10" }, seq: null });
  expect(await desk.events()).toEqual(events);

  const result = await run(FILLS.slice(2));
  expect(result).toMatchObject({ fills: 3, newFills: 2, trades: 2, newTrades: 1, net: { USD: "-20" }, open: { ACME: "4" } });
  expect(await nets()).toEqual(["10", "-30"]);
  expect(await listTrades(desk.db, { account: "broker", lossesOnly: true })).toMatchObject([
    { net: "-30", knownSeq: result.seq },
  ]);
  expect((await loadHistory(desk.db, "broker")).fills).toEqual(FILLS);
});

test("older fills correct the trades, and an earlier moment still shows what was known then", async () => {
  const { desk, run, nets } = await open();
  const first = await run(FILLS.slice(1));
  expect(await listTrades(desk.db, { account: "broker" })).toMatchObject([{ direction: "short" }]);
  await run(FILLS);
  expect(await nets()).toEqual(["10", "-30"]);
  expect(await listTrades(desk.db, { account: "broker", knownBySeq: first.seq ?? 0 })).toMatchObject([{ direction: "short" }]);
  expect(await nets("broker", (first.seq ?? 0) - 1)).toEqual([]);
  expect((await checkDatabase(desk.db)).problems).toEqual([]);
});

test("a fee that is charged later amends its trade, and a file without it does not undo that", async () => {
  const { run, nets } = await open();
  await run(FILLS);
  const charged = FILLS.map((fill, index) => (index === 1 ? { ...fill, fee: "2" } : fill));
  expect(await run(charged)).toMatchObject({ newFills: 0, newTrades: 0, net: { USD: "-22" } });
  await run(FILLS);
  expect(await nets()).toEqual(["8", "-30"]);
});

test("histories in two currencies stay apart in one account", async () => {
  const { run } = await open();
  await run(FILLS);
  const history = { ...historyOf(FILLS.map((fill) => ({ ...fill, symbol: "BOLT" }))), currency: "EUR" };
  expect((await run([], { history })).net).toEqual({ USD: "-20", EUR: "-20" });
  expect((await run(FILLS)).net).toEqual({ USD: "-20", EUR: "-20" });
});

test("a dry run gives the figures and stores nothing", async () => {
  const { desk, run } = await open();
  const events = await desk.events();
  expect(await run(FILLS, { dryRun: true })).toMatchObject({ newFills: 5, trades: 2, net: { USD: "-20" } });
  expect(await desk.events()).toEqual(events);
});

test("an import that breaks before its last event leaves nothing to see, and can be run again", async () => {
  const { desk, run, nets } = await open();
  const broken = { ...desk.gate, transact: () => Promise.reject(new Error("power cut")) };
  await expect(importHistory(broken, COMMAND_LINE, { history: historyOf(FILLS) })).rejects.toThrow("power cut");
  expect(await desk.events("history.chunk")).toHaveLength(2);
  expect(await nets()).toEqual([]);
  expect(await desk.gate.store.accountIds()).toEqual([ACCOUNT]);

  expect(await run(FILLS)).toMatchObject({ newFills: 5, newTrades: 2 });
  expect(await nets()).toEqual(["10", "-30"]);
  expect((await checkDatabase(desk.db)).problems).toEqual([]);
});

test("an order is placed between the chunks of an import into its account", async () => {
  const { desk, run } = await open();
  const orders: Promise<unknown>[] = [];
  const onProgress = () => {
    if (orders.length === 0) orders.push(desk.propose(buy(1, "BOLT")));
  };
  await run(manyFills(5000), { account: ACCOUNT, onProgress });
  const types = (await desk.events()).map(({ type }) => type);
  expect(types.slice(types.indexOf("history.chunk"), types.lastIndexOf("history.chunk"))).toContain("order.placed");
  await Promise.all(orders);

  const ids = new Set<string>();
  for await (const { id } of eachTrade(desk.db, { account: ACCOUNT })) ids.add(id);
  expect([ids.size, await countTrades(desk.db, { account: ACCOUNT })]).toEqual([2500, 2500]);
});

test("of two imports at once, the second is refused whole", async () => {
  const { run, nets } = await open();
  const results = await Promise.allSettled([run(FILLS), run(FILLS)]);
  expect(results).toMatchObject([{ status: "fulfilled" }, { reason: { code: "request_conflict" } }]);
  expect(await nets()).toEqual(["10", "-30"]);
});

test("a trade made through the gate links to its decision, and its export adds nothing", async () => {
  const { desk, run } = await open();
  const entry = await desk.propose({ type: "order", symbol: "ACME", side: "buy", qty: 10, stopLoss: 95 }, { strategy: "dip" });
  await desk.gate.idle();
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "110", ask: "110" }]);
  await desk.propose({ type: "close", symbol: "ACME" });
  await desk.gate.idle();

  const { fills } = await loadHistory(desk.db, ACCOUNT);
  const [byFile] = roundTripsOf(historyOf(fills)).trades;
  const expected = { ...byFile, net: "100", r: 2, origin: "gate", decisionId: entry.id, strategy: "dip" };
  expect(await listTrades(desk.db, { account: ACCOUNT })).toMatchObject([expected]);
  expect(await run([...FILLS.slice(0, 2), ...fills], { account: ACCOUNT })).toMatchObject({
    newFills: 2,
    trades: 2,
    net: { USD: "110" },
  });
  expect(await listTrades(desk.db, { account: ACCOUNT })).toMatchObject([{ origin: "file" }, expected]);
  expect((await checkDatabase(desk.db)).problems).toEqual([]);
});

test("a journal's trades are stored once, and later fills leave them be", async () => {
  const { run, nets } = await open();
  const trades = roundTripsOf(historyOf(FILLS)).trades.map((trade, index) => ({ ...trade, id: `journal-${index}` }));
  const history = { ...historyOf([]), reported: { trades, open: { GOLD: "1" }, beliefs: [], plans: [] } };
  await run([], { history });
  expect(await run([], { history })).toMatchObject({ trades: 2, newTrades: 0, seq: null });
  expect((await run(FILLS.slice(4))).open).toEqual({ GOLD: "1", ACME: "4" });
  expect(await nets()).toEqual(["10", "-30"]);
});

test("an agent may report a trade, once, but not import or reach another account", async () => {
  const { desk, nets } = await open();
  const trade = { id: "t1", symbol: "ACME", direction: "long", net: "-5" } as const;
  const remember = (changes = {}, account = ACCOUNT) =>
    rememberTrade(desk.gate, AGENT, { account, trade: { ...trade, ...changes } });
  const first = await remember();
  desk.clock.setMs(desk.clock.nowMs() + 1000);
  expect(await remember()).toEqual(first);
  expect(await nets(ACCOUNT)).toEqual(["-5"]);
  expect((await desk.gate.load(ACCOUNT)).ledger.losingStreak).toBe(0);

  await expect(remember({ net: "5" })).rejects.toMatchObject({ code: "request_conflict" });
  await expect(remember({ id: "t2", closedAt: "2031-01-01T00:00:00.000Z" })).rejects.toThrow("in the future");
  await expect(remember({}, "other")).rejects.toMatchObject({ code: "forbidden" });
  const request = { account: ACCOUNT, history: historyOf(FILLS) };
  await expect(importHistory(desk.gate, AGENT, request)).rejects.toMatchObject({ code: "forbidden" });
});

test("a journal's active plans become the account's, once", async () => {
  const { desk, run } = await open();
  const plan = {
    triggerType: "market",
    triggerCondition: "{}",
    plannedAction: "{}",
    reasoning: "wait",
    priority: 0.5,
    expiresAt: null,
  };
  const plans = [
    { ...plan, id: "a", status: "active" },
    { ...plan, id: "b", status: "cancelled" },
    { ...plan, id: "c", status: "active", triggerCondition: "soon" },
  ];
  const history = { ...historyOf([]), reported: { trades: [], open: {}, beliefs: [], plans } };
  expect((await run([], { history })).gaps).toEqual([expect.stringContaining("plans left out")]);
  await run([], { history });
  expect(await activePlans(desk.db, "broker", desk.gate.now())).toMatchObject([{ reasoning: "wait" }]);
});
