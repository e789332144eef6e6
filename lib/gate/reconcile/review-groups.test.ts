import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { build } from "@/db/database";
import { findGroup, storedTotalsOf } from "@/db/groups";
import { groupTotals } from "@/db/schema";
import { brakeStatus } from "@/lib/doors/proxy/status";
import { loadScenarioFiles, packagedFixtures } from "@/lib/features/fixtures/scenarios/run";
import { runScenario } from "@/lib/features/fixtures/scenarios/run-scenario";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { GROUP, openMember, saveGroup, snapshotOf } from "@/testing/support/group-desk";
import { halt } from "../operate/halt";
import { markTransfer } from "../operate/mark-transfer";
import { observeAlone } from "./observe";
import { reviewGroup } from "./review-groups";
import { syncAccount, syncAll } from "./sync";

const OTHER = "other";

describe.each([0, 60_000])("with readings stored at most every %i ms", async (equityIntervalMs) => {
  const files = ["groups.yaml", "group-edges.yaml"].map((file) => join(packagedFixtures(), "fund", file));
  test.each(await loadScenarioFiles(files))("$title", async (scenario) => {
    expect((await runScenario(scenario, { equityIntervalMs })).failures.map(({ message }) => message)).toEqual([]);
  });
});

async function openFund(limits, terms = {}) {
  const desk = await openTestDesk({ positions: { ACME: "10" } });
  await openMember(desk, OTHER, terms);
  await saveGroup(desk, [ACCOUNT, OTHER], limits);
  return desk;
}

test("taking out the member whose cash is unexplained does not make that a certain loss", async () => {
  const desk = await openFund({ maxDailyLoss: 250 });
  await desk.paper.adjust(OTHER, { cash: "-1000", explained: false });
  await syncAll(desk.gate);
  await saveGroup(desk, [ACCOUNT], { maxDailyLoss: 250 });
  await syncAll(desk.gate);
  expect(await findGroup(desk.db, GROUP)).toMatchObject({ dailyLossUntil: expect.any(String), certainLossSeq: null });
});

test("one member's many deposits do not crowd out another's withdrawal that is still to be explained", async () => {
  const desk = await openFund({ maxDailyLoss: 250 });
  await desk.paper.adjust(ACCOUNT, { cash: "-1000", explained: false });
  await syncAll(desk.gate);
  for (let deposits = 0; deposits < 50; deposits++) {
    await desk.paper.adjust(OTHER, { cash: "5", explained: false });
    await syncAccount(desk.gate, OTHER);
    await desk.gate.idle();
  }
  await markTransfer(desk.gate, OPERATOR, { account: ACCOUNT });
  await syncAll(desk.gate);
  expect(await findGroup(desk.db, GROUP)).toMatchObject({ dailyLossUntil: null, certainLossSeq: null, book: { result: "0" } });
});

test("taking out a member that is down does not wait for its venue", async () => {
  const desk = await openFund({ maxDailyLoss: 50 }, { positions: { BOLT: "1" } });
  await desk.paper.control("other", { portfolio: "down" });
  await syncAll(desk.gate);
  await desk.gate.idle();
  desk.clock.advanceMs(121_000);
  const { venueFor } = desk.paper;
  const called = [];
  desk.paper.venueFor = (id) => ({ ...venueFor(id), read: (...args) => called.push(id) && venueFor(id).read(...args) });
  await saveGroup(desk, [ACCOUNT], { maxDailyLoss: 50 });
  await snapshotOf(desk, ACCOUNT);
  expect(new Set(called)).toEqual(new Set([ACCOUNT]));
});

test("the proxy's status shows a group's halt", async () => {
  const desk = await openFund({});
  await halt(desk.gate, OPERATOR, { group: GROUP, level: "pause" });
  expect(await brakeStatus(desk.gate, AGENT, ACCOUNT)).toMatchObject({ halt: "pause" });
});

test("an agent that cannot sell short is not told the room for it, which would be the limit itself", async () => {
  const desk = await openFund({ maxAssetExposure: { ACME: 7654 } });
  expect(JSON.stringify(await snapshotOf(desk, OTHER))).not.toMatch(/[" ]7654[" ]/);
});

test("a latch in doubt becomes certain, although an edit was the first to read the loss that makes it so", async () => {
  const desk = await openFund({ maxDailyLoss: 250 });
  await desk.paper.adjust(OTHER, { cash: "-1000", explained: false });
  await syncAll(desk.gate);
  await desk.gate.idle();
  await desk.paper.setQuote({ symbol: "ACME", bid: "50", ask: "50" });
  await observeAlone(desk.gate, ACCOUNT);
  await saveGroup(desk, [ACCOUNT, OTHER], { maxDailyLoss: 250, maxGrossExposure: 9000 });
  await syncAll(desk.gate);
  expect((await findGroup(desk.db, GROUP)).certainLossSeq).not.toBeNull();
});

test("in a server, a trade or a deposit reaches the group's readings at the next pass, and a small drift does not", async () => {
  const desk = await openTestDesk({ equityIntervalMs: 60_000 });
  await saveGroup(desk, [ACCOUNT], {});
  const passAfter = async (change) => {
    await change;
    await syncAll(desk.gate);
    const { exposure, risk } = (await findGroup(desk.db, GROUP)).book;
    return [exposure.long, risk.equity];
  };
  expect(await passAfter(desk.propose(buy(30)))).toEqual(["3000", "10000"]);
  expect(await passAfter(desk.paper.setQuote({ symbol: "ACME", bid: "99.9", ask: "99.9" }))).toEqual(["3000", "10000"]);
  expect(await passAfter(desk.paper.adjust(ACCOUNT, { cash: "500" }))).toEqual(["2997", "10497"]);
});

test.each([
  ["latch", -1000],
  ["peak", 1000],
])("damaged totals set no %s between two passes", async (_, damage) => {
  const desk = await openFund({ maxDrawdown: 250 });
  await syncAll(desk.gate);
  const stored = await storedTotalsOf(desk.db, GROUP);
  const totals = { ...stored, equity: String(Number(stored.equity) + damage), earned: String(Number(stored.earned) + damage) };
  await desk.db.commit([build.update(groupTotals).set({ totals })]);
  await reviewGroup(desk.gate, GROUP, { read: (id) => observeAlone(desk.gate, id) });
  expect(await findGroup(desk.db, GROUP)).toMatchObject({
    drawdownLatched: false,
    certainLossSeq: null,
    book: { risk: { peakEquity: stored.equity } },
  });
});
