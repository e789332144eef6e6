// @module-tag slow
import { expect, test, vi } from "vitest";
import { answerHold } from "@/lib/gate/decide/approve";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { agentOf, GROUP, openMember, proposeFor, saveGroup } from "@/testing/support/group-desk";
import { listenFor } from "@/testing/support/notices";
import { noteCall, storeCalls } from "./last-calls";
import { alertPass } from "./pass";

const quote = (desk: TestDesk, price: number) => desk.paper.setQuotes([{ symbol: "ACME", bid: `${price}`, ask: `${price}` }]);

/** The round gives the notices of so many seconds, with a pass every ten. */
async function openSilence() {
  const desk = await openTestDesk({ mandate: { maxSilenceSeconds: 100 } });
  const round = await listenFor(desk, "silent_agent");
  async function after(seconds: number) {
    const notices = await round();
    for (let waited = 0; waited < seconds; waited += 10) {
      desk.clock.advanceMs(10_000);
      notices.push(...(await round()));
    }
    return notices;
  }
  async function call(actor = AGENT) {
    noteCall(desk.gate, actor, ACCOUNT);
    await storeCalls(desk.gate);
  }
  return { desk, after, call };
}

test("each silence makes one notice, and only an agent's call ends it", async () => {
  const { after, call } = await openSilence();
  await call();
  expect(await after(90)).toEqual([]);
  await call(OPERATOR);
  expect(await after(10)).toMatchObject([
    { kind: "silent_agent", account: ACCOUNT, text: expect.stringContaining("by agent-1, at 2026-01-05T15:00:00.000Z") },
  ]);
  expect(await after(150)).toEqual([]);
  await call({ ...AGENT, name: "agent-2" });
  expect(await after(90)).toEqual([]);
  expect(await after(10)).toMatchObject([{ text: expect.stringContaining("by agent-2") }]);
});

test("a silence counts only while the market is open and a server runs, also for an agent that never called", async () => {
  const { desk, after } = await openSilence();
  expect(await after(60)).toEqual([]);
  await desk.paper.control(ACCOUNT, { market: "closed" });
  expect(await after(200)).toEqual([]);
  await desk.paper.control(ACCOUNT, { market: "open" });
  expect(await after(20)).toEqual([]);
  desk.clock.advanceMs(3_600_000);
  expect(await after(10)).toEqual([]);
  expect(await after(10)).toMatchObject([{ text: expect.stringContaining("None is on record.") }]);
});

test("a loss that hovers at 80% of its limit makes one notice, and another once it has eased and come back", async () => {
  const desk = await openTestDesk({ mandate: { maxDailyLoss: 1000 } });
  const round = await listenFor(desk, "limit_near");
  await desk.propose(buy(50));
  const textsAt = async (price: number) => (await quote(desk, price).then(round)).map(({ text }) => text);

  expect(await textsAt(84.02)).toEqual([]);
  expect(await textsAt(84)).toEqual(["Daily loss: 800 of 1,000 USD, which is 80%."]);
  for (const price of [85, 83, 86, 84, 86.02]) expect(await textsAt(price)).toEqual([]);
  expect(await textsAt(83)).toEqual(["Daily loss: 850 of 1,000 USD, which is 85%."]);
});

test("one order more or less does not repeat the notice of a count", async () => {
  const desk = await openTestDesk({ mandate: { maxOpenOrders: 5 } });
  const round = await listenFor(desk, "limit_near");
  const rest = (qty: number) => desk.propose({ type: "order", symbol: "ACME", side: "buy", qty, limitPrice: 99 });
  for (const qty of [1, 2, 3]) await rest(qty);
  const { requestId } = await rest(4);
  expect(await round()).toMatchObject([{ text: "Open orders: 4 of 5, which is 80%." }]);
  expect((await desk.propose({ type: "cancel", requestId })).verdict).toBe("allowed");
  await round();
  await rest(5);
  expect(await round()).toEqual([]);
});

test("a server that keeps running sees a change of an account that it has measured", async () => {
  const desk = await openTestDesk({ mandate: { maxPositionQty: 10 } });
  const pass = alertPass(desk.gate);
  await pass();
  await desk.propose(buy(8));
  await pass();
  expect(await desk.events("limit.neared")).toMatchObject([{ body: { actual: "8", limit: "10", unit: "qty" } }]);
});

test("a hold is told of when it needs a second person and when it is about to expire, unless it has ended", async () => {
  const desk = await openTestDesk({ mandate: { approvalNotional: 500, secondApprovalNotional: 2000, approvalTtlSeconds: 400 } });
  const round = await listenFor(desk, "hold", "second_approval", "hold_expiring");
  const [large, small] = [await desk.propose(buy(20)), await desk.propose(buy(6))];
  const answer = ({ id, hold }, approve: boolean) =>
    answerHold(desk.gate, { ...OPERATOR, name: "ann", person: "ann" }, id, { fingerprint: hold.fingerprint, approve });
  expect((await round()).map(({ text }) => text.includes("It needs two people.")).sort()).toEqual([false, true]);

  await answer(large, true);
  const url = `http://127.0.0.1:4400/approvals/${large.id}`;
  expect(await round()).toMatchObject([{ kind: "second_approval", url, text: expect.stringContaining("ann gave the first") }]);
  desk.clock.advanceMs(299_000);
  expect(await round()).toEqual([]);
  desk.clock.advanceMs(1000);
  await alertPass(desk.gate)();
  await answer(small, false);
  expect(await round()).toMatchObject([{ kind: "hold_expiring", url }]);
  desk.clock.advanceMs(50_000);
  expect(await round()).toEqual([]);
});

test("a group's limits are watched on its members' sums, each side of an asset by itself", async () => {
  const desk = await openTestDesk({ mandate: { allowShort: true } });
  await openMember(desk, "second", { mandate: { allowShort: true } });
  await saveGroup(desk, [ACCOUNT, "second"], {
    maxAssetExposure: { ACME: 1000, BOLT: 1000 },
    maxGrossExposure: 2500,
    maxDailyLoss: 100,
  });
  const round = await listenFor(desk, "limit_near");
  const texts = async () => (await round()).map(({ text }) => text).sort();
  await desk.propose(buy(4));
  await desk.propose(buy(6, "BOLT"));
  await proposeFor(desk, "second", "r1", { type: "order", symbol: "BOLT", side: "sell", qty: 5 });
  expect(await round()).toEqual([]);

  await proposeFor(desk, "second", "r2", buy(4));
  expect(await round()).toMatchObject([
    {
      account: null,
      group: GROUP,
      title: "A limit of the group fund is at least 80% used",
      text: "Long exposure in ACME: 800 of 1,000 USD, which is 80%.",
    },
  ]);
  await quote(desk, 90);
  expect(await texts()).toEqual(["Daily loss: 80 of 100 USD, which is 80%."]);
  await quote(desk, 112.5);
  expect(await texts()).toEqual(["Gross exposure: 2,000 of 2,500 USD, which is 80%."]);
});

test("each limit on a position is watched in each symbol, which the notice names", async () => {
  const limits = { maxPositionNotional: 5000, maxPositionQty: 20, maxConcentrationPct: 25 };
  const desk = await openTestDesk({ cash: "10000", mandate: { ...limits, perSymbol: { BOLT: { maxPositionRisk: 1700 } } } });
  const round = await listenFor(desk, "limit_near");
  const texts = async () => (await round()).map(({ text }) => text).sort();
  await desk.propose(buy(16));
  expect(await texts()).toEqual(["Position quantity in ACME: 16 of 20, which is 80%."]);
  await desk.propose(buy(4));
  expect(await texts()).toEqual(["Share of equity in ACME: 20% of 25%, which is 80%."]);
  await desk.propose(buy(17, "BOLT"));
  expect(await texts()).toEqual([
    "Position quantity in BOLT: 17 of 20, which is 85%.",
    "Risk at the stops in BOLT: 1,700 of 1,700 USD, which is 100%.",
  ]);
});

test("a pass over unchanged accounts, and their calls, take no more statements for many accounts than for one", async () => {
  const mandate = { maxSilenceSeconds: 100 };
  const desk = await openTestDesk({ mandate });
  const pass = alertPass(desk.gate);
  const commit = vi.spyOn(desk.gate.store.db, "commit");
  async function statementsFor(ids: string[]): Promise<number> {
    await pass();
    commit.mockClear();
    for (const id of ids) noteCall(desk.gate, agentOf(id));
    await pass();
    return commit.mock.calls.flat(2).length;
  }
  const forOne = await statementsFor([ACCOUNT]);
  const others = Array.from({ length: 10 }, (_, n) => `other-${n}`);
  for (const id of others) await openMember(desk, id, { mandate });
  expect(forOne).toBeGreaterThan(0);
  expect(await statementsFor([ACCOUNT, ...others])).toBe(forOne);
});

test.each([{ maxDailyLoss: 1000 }, { maxDrawdownPct: 10 }])(
  "a loss that nears %o is told of at once, though a server stores few readings",
  async (mandate) => {
    const desk = await openTestDesk({ cash: "10000", mandate, equityIntervalMs: 60_000 });
    const round = await listenFor(desk, "limit_near");
    await desk.propose(buy(50));
    const noticesAt = (price: number) => quote(desk, price).then(round);
    expect(await noticesAt(85)).toEqual([]);
    expect(await noticesAt(84)).toMatchObject([{ text: expect.stringContaining("800 of 1,000 USD") }]);
    const { length } = await desk.events("equity.read");
    for (const price of [85, 83, 84]) await noticesAt(price);
    expect(await desk.events("equity.read")).toHaveLength(length);
  },
);
