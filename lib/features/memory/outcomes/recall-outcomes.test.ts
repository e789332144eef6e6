import { expect, test, vi } from "vitest";
import { decisionSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { readDecision } from "@/lib/gate/decide/read-decision";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { recallOutcomes } from "./recall-outcomes";

async function setUp(options = {}) {
  const desk = await openTestDesk(options);
  const quote = (symbol, price) => desk.paper.setQuotes([{ symbol, bid: String(price), ask: String(price) }]);
  async function trade(entry, exit, { symbol = "ACME", strategy = "breakout" } = {}) {
    await quote(symbol, entry);
    const opened = await desk.propose(buy(1, symbol), { strategy });
    desk.clock.advanceMs(60_000);
    await quote(symbol, exit);
    await desk.propose({ type: "close", symbol });
    await desk.gate.idle();
    return opened.id;
  }
  const recall = (fields = {}, actor = AGENT) =>
    recallOutcomes(desk.gate, actor, { account: ACCOUNT, symbol: "ACME", ...fields });
  return { desk, quote, trade, recall };
}
const nets = (trades) => trades.map(({ net }) => net);

test("an outcome is invisible to an earlier snapshot of the same instant, as a trade, a belief and a mood", async () => {
  const { desk, quote, recall } = await setUp();
  const opened = await desk.propose(buy(1));
  await quote("ACME", 90);
  const before = await desk.snapshot();
  await desk.propose({ type: "close", symbol: "ACME" });
  await desk.gate.idle();

  expect(await recall({ snapshotId: before.id })).toMatchObject({
    status: "no_eligible_memory",
    memories: [],
    mood: { consecutiveLosses: 0, drawdown: 0 },
  });
  expect(await recall({ snapshotId: (await desk.snapshot()).id, order: "losses_first" })).toMatchObject({
    mood: { consecutiveLosses: 1 },
    memories: [
      { net: "-10", decisionId: opened.id },
      { type: "semantic", sampleSize: 1 },
    ],
  });
});

test("an old loss keeps its seat behind more wins than the pool holds, and other symbols take none", async () => {
  const { trade, recall } = await setUp();
  await trade(100, 97);
  for (let wins = 0; wins < 6; wins += 1) await trade(100, 101);
  await trade(100, 50, { symbol: "BOLT" });
  expect(nets((await recall({ limit: 1 })).memories)).toEqual(["-3"]);
  expect(await recall({ strategy: "another" })).toMatchObject({ memories: [] });
});

test("another account's trades and snapshots are out of reach", async () => {
  const { desk, trade, recall } = await setUp();
  await trade(100, 97);
  await openAccount(desk, OPERATOR, { venue: "paper", id: "B", cash: "1", mandate: mandateSchema.parse({ symbols: ["ACME"] }) });
  const snapshotId = (await desk.snapshot()).id;
  await expect(recall({ account: "B" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(recall({ account: "B", snapshotId }, OPERATOR)).rejects.toMatchObject({ code: "not_found" });
  expect(await recall({ account: "B" }, OPERATOR)).toMatchObject({ memories: [] });
});

test("an allowed entry carries the losses most like it, and the same ones when it is read later", async () => {
  const { desk, quote, trade } = await setUp({ mandate: { maxOrderNotional: 500 } });
  await trade(100, 91, { strategy: "fade" });
  await trade(300, 294);
  await trade(100, 95);
  await trade(100, 120);
  await quote("ACME", 100);
  expect(await desk.propose(buy(6))).not.toHaveProperty("priorOutcomes");

  const allowed = decisionSchema.parse(await desk.propose(buy(2), { strategy: "breakout" }));
  expect(nets(allowed.priorOutcomes)).toEqual(["-5", "-6", "-9"]);
  await quote("ACME", 80);
  expect(await desk.propose({ type: "close", symbol: "ACME" })).not.toHaveProperty("priorOutcomes");
  await desk.gate.idle();
  desk.clock.advanceMs(86_400_000);
  expect((await readDecision(desk.gate, AGENT, allowed.id)).priorOutcomes).toEqual(allowed.priorOutcomes);
});

test("an order is still answered when its past losses cannot be read", async () => {
  const onError = vi.fn();
  const { desk } = await setUp({ onError });
  await desk.db.commit([{ sql: "DROP INDEX trades_id", args: [] }]);
  expect(await desk.propose(buy(1))).toMatchObject({ verdict: "allowed", order: { qty: "1" } });
  expect(onError).toHaveBeenCalledOnce();
});
