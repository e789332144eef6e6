import { afterEach, expect, test, vi } from "vitest";
import { msOf } from "@/lib/core/time";
import { markTransfer } from "@/lib/gate/operate/mark-transfer";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { GROUP, openMember, proposeFor, saveGroup } from "@/testing/support/group-desk";
import { reportOn } from "@/testing/support/report-desk";
import { queriesInThread } from "./queries";

// One fund over two days. Every expected amount is worked out from the steps, and none is copied from a run.

const LIMITS = { par: ["USD", "USDC"], maxGrossExposure: 50_000, maxDailyLoss: 900, maxDrawdown: 2000 };
const subject = { kind: "group", name: GROUP } as const;

afterEach(() => void vi.useRealTimers());

async function openFund() {
  const desk = await openTestDesk({ feeBps: 10, equityIntervalMs: 60_000 });
  const { gate, paper, clock } = desk;
  const ask = (name, params) => queriesInThread(desk.db).run(name, OPERATOR, params);
  const quote = (prices) => paper.setQuotes(Object.entries(prices).map(([symbol, bid]) => ({ symbol, bid, ask: bid })));
  function moveTo(time: string): void {
    clock.setMs(msOf(`2026-01-${time}Z`));
    vi.setSystemTime(clock.nowMs());
  }
  async function readAt(time: string, prices = {}): Promise<void> {
    moveTo(time);
    await quote(prices);
    await syncAll(gate);
  }

  /** Every place that shows the group's equity, its result of the day or its exposure gives these. */
  async function expectShown(equity: string, result: string, long: string, short: string): Promise<void> {
    const now = gate.now();
    const figures = { equity, dayResult: result, long, short };
    expect((await ask("readFund", { groupPage: 1 })).groups.items[0].figures, now).toMatchObject(figures);
    expect((await ask("listGroups", { now })).items[0].figures, now).toMatchObject(figures);
    const { points } = await ask("readCurve", { group: GROUP, from: `${now.slice(0, 10)}T00:00:00Z` });
    expect(points.at(-1), now).toMatchObject({ equity, result, long, short });
    expect((await reportOn(desk, now.slice(0, 10), { subject })).equity, now).toMatchObject({
      result,
      corrections: "0",
      closing: { equity, exposure: { long, short } },
    });
    const { figures: metrics } = await ask("readVitals", { nowMs: clock.nowMs() });
    expect(metrics).toContain(`countersign_group_equity{group="fund",evidence="paper",currency="USD+USDC"} ${equity}\n`);
    const { items } = await ask("listAccountRecords", { group: GROUP, now });
    expect(items.reduce((sum, each) => sum + Number(each.equity), 0)).toBeCloseTo(Number(equity), 6);
  }

  await paper.setQuotes([{ symbol: "F", bid: 100, ask: 100, kind: "future", multiplier: 50 }]);
  const mandate = { symbols: ["F"], allowShort: true, maxLeverage: 5 };
  await openMember(desk, "futures", { currency: "USDC", cash: 20_000, feeBps: 10, leverage: 5, mandate });
  await openMember(desk, "late", { cash: 5000, mandate: { settleGraceSeconds: 0 } });
  await openMember(desk, "leaver", { cash: 3000 });
  await saveGroup(desk, [ACCOUNT, "futures", "leaver"], LIMITS);
  await readAt("05T15:10:00");
  await desk.propose({ ...buy(20), stopLoss: 95 });
  await proposeFor(desk, "futures", "short", { type: "order", symbol: "F", side: "sell", qty: 2 });
  await proposeFor(desk, "leaver", "buy", buy(10, "BOLT"));
  await proposeFor(desk, "late", "buy", buy(10));
  await readAt("05T15:12:00");
  return { desk, ask, quote, moveTo, readAt, expectShown };
}

test("the Fund page, curves, reports, lists and metrics agree on two days of a fund", async () => {
  const { desk, ask, quote, moveTo, readAt, expectShown } = await openFund();
  const { paper, gate } = desk;
  // Fees of 2 and 10.
  await expectShown("32988", "-12", "3000", "10000");

  await paper.adjust(ACCOUNT, { cash: "1000" });
  await paper.charge("futures", { amount: "-7.5", symbol: "F", label: "funding" });
  // +40, +200 and −30.
  await readAt("05T16:00:00", { ACME: 102, F: 98, BOLT: 97 });
  await expectShown("34190.5", "190.5", "3010", "9800");

  // It brings 5,020, of which 20 was made before it joined.
  await readAt("05T17:00:00");
  await saveGroup(desk, [ACCOUNT, "futures", "leaver", "late"], LIMITS);
  await expectShown("39210.5", "190.5", "4030", "9800");

  // The stop fills at 94: −160 and a fee of 1.88. The new member loses 80.
  await readAt("05T18:00:00", { ACME: 94 });
  await expectShown("38968.62", "-51.38", "1910", "9800");

  // No server has run for an hour. It loses 20 that no pass has read, and takes 2,950 with it.
  moveTo("05T19:00:00");
  await quote({ BOLT: 95 });
  await saveGroup(desk, [ACCOUNT, "futures", "late"], LIMITS);
  await readAt("05T19:00:05");
  await expectShown("35998.62", "-71.38", "940", "9800");

  await paper.adjust(ACCOUNT, { cash: "-500" });
  await paper.adjust("late", { cash: "-300", explained: false });
  await readAt("05T20:00:00");
  await expectShown("35198.62", "-371.38", "940", "9800");

  await readAt("06T00:00:10");
  await readAt("06T09:00:00", { F: 101, BOLT: 50 });
  await expectShown("34898.62", "-300", "940", "10100");

  await markTransfer(gate, OPERATOR, { account: "late" });
  await proposeFor(desk, "futures", "cover", { type: "close", symbol: "F" });
  await readAt("06T09:05:00");
  // The day's limit gives nothing back for yesterday's fall of 300, and the week no longer counts it as a loss.
  expect((await ask("readGroup", { group: GROUP })).figures).toMatchObject({ dayResult: "-310.1", drawdown: "571.98" });
  expect((await reportOn(desk, "2026-01-06", { subject, period: "week" })).equity).toMatchObject({
    ...{ opening: { equity: "33000" }, deposits: "1000", withdrawals: "-800", membership: "2070", corrections: "0" },
    ...{ result: "-381.48", trading: "-350", fees: "-23.98", charges: "-7.5", unexplained: "0", closing: { equity: "34888.52" } },
  });
  expect((await ask("listClosedTrades", { group: GROUP })).items).toMatchObject([
    { account: "futures", currency: "USDC", direction: "short", size: "10000", charges: "-7.5", net: "-127.6" },
    { account: ACCOUNT, currency: "USD", direction: "long", size: "2000", net: "-123.88" },
  ]);
  const fills = (await ask("listFills", { group: GROUP })).items;
  expect(fills.map(({ account, fee }) => `${account} ${fee}`)).toEqual([
    "futures 10.1",
    "main 1.88",
    "leaver 0",
    "futures 10",
    "main 2",
  ]);
  const cash = (await ask("listActivity", { group: GROUP })).items.flatMap(({ amount }) => amount ?? []);
  expect(cash.sort()).toEqual(["-300", "-500", "-7.5", "1000"]);
});

test("a small move in the day's last minute belongs to that day, for the group and its member alike", async () => {
  const { desk, ask, moveTo, readAt, expectShown } = await openFund();
  await readAt("05T23:59:00", { F: 101 });
  await readAt("05T23:59:40", { F: "101.01" });
  await expectShown("32887", "-113", "3000", "10101");
  moveTo("06T00:00:05");
  await expectShown("32887", "0", "3000", "10101");
  await readAt("06T00:00:10");
  expect((await reportOn(desk, "2026-01-06", { subject: { kind: "account", name: "futures" } })).equity?.result).toBe("0");
  expect((await ask("readGroup", { group: GROUP })).room.dailyLoss).toBe("900");
});
