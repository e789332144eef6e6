import { expect, test } from "vitest";
import type { ActionInput } from "@/lib/core/action";
import { type GroupLimitsInput, groupLimitsSchema } from "@/lib/core/rules/group-limits";
import { DAY_MS } from "@/lib/core/time";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import { buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { GROUP, openMember, proposeFor, saveGroup } from "@/testing/support/group-desk";
import { type GroupTrial, TRIAL_BUDGET, tryGroup } from "./try-group";

const BOTH = ["main", "second"];
const resting = (qty: number): ActionInput => ({ type: "order", symbol: "ACME", side: "buy", qty, limitPrice: "50" });

async function openDesk(): Promise<TestDesk> {
  const desk = await openTestDesk();
  await openMember(desk, "second");
  return desk;
}

async function priceAt(desk: TestDesk, price: string, afterMs = 120_000): Promise<void> {
  desk.clock.advanceMs(afterMs);
  await desk.paper.setQuotes([
    { symbol: "ACME", bid: price, ask: price },
    { symbol: "BOLT", bid: "100", ask: "100" },
  ]);
  for (const id of BOTH) await syncAccount(desk.gate, id);
}

const trialOf = (desk: TestDesk, accounts: string[], limits: GroupLimitsInput, group?: string, budget = TRIAL_BUDGET) =>
  tryGroup(desk.db, OPERATOR, { group, accounts, limits: groupLimitsSchema.parse(limits) }, budget);
const flipsIn = ({ flips }: GroupTrial): string[] =>
  flips.map(({ account, draft }) => `${account} ${draft.codes.join() || draft.verdict}`);

test.each([
  ["all of the log", TRIAL_BUDGET],
  ["a recorded world", { ...TRIAL_BUDGET, shares: 2 }],
])("a group that never existed counts the others' positions, marks and open entries of the time, from %s", async (_, budget) => {
  const desk = await openDesk();
  await proposeFor(desk, "second", "a", buy(10));
  await proposeFor(desk, "second", "b", resting(4));
  await proposeFor(desk, "second", "c", buy(1, "BOLT"));
  await priceAt(desk, "120");
  await desk.propose(buy(5));
  await priceAt(desk, "10");

  // The other member held 1,200 of ACME, 200 on order and 100 of BOLT, and this order is worth 600.
  const under = async (limits: GroupLimitsInput): Promise<string[]> =>
    flipsIn(await trialOf(desk, BOTH, limits, undefined, budget));
  expect(await under({ maxGrossExposure: 2100, maxAssetExposure: { ACME: 2000 } })).toEqual([]);
  expect(await under({ maxGrossExposure: "2099.99" })).toEqual(["main group_gross_exposure"]);
  expect(await under({ maxAssetExposure: { ACME: "1999.99" } })).toEqual(["main group_asset_exposure"]);
  expect(await under({ maxAssetExposure: { ALL: 2099 }, assets: { ALL: ["ACME", "BOLT"] } })).toEqual([
    "main group_asset_exposure",
  ]);
});

test("the version in force flips nothing, and a looser limit or one member less lets a rejected order through", async () => {
  const desk = await openDesk();
  await saveGroup(desk, BOTH, { maxGrossExposure: 1500 });
  await proposeFor(desk, "second", "a", buy(10));
  expect((await desk.propose(buy(6))).codes).toEqual(["group_gross_exposure"]);

  expect(await trialOf(desk, BOTH, { maxGrossExposure: 1500 }, GROUP)).toMatchObject({ judged: 2, flips: [] });
  expect(flipsIn(await trialOf(desk, BOTH, { maxGrossExposure: 1600 }, GROUP))).toEqual(["main allowed"]);
  expect(flipsIn(await trialOf(desk, ["main"], { maxGrossExposure: 1500 }, GROUP))).toEqual(["main allowed"]);
  expect(flipsIn(await trialOf(desk, ["second"], { maxGrossExposure: 1500 }, GROUP))).toEqual(["main allowed"]);
  // A second group does not lift the first one's limit.
  expect(flipsIn(await trialOf(desk, BOTH, { maxGrossExposure: 9000 }))).toEqual([]);
});

test("a new loss limit sees another member's loss and not its withdrawal, and holds for that day", async () => {
  const desk = await openDesk();
  await proposeFor(desk, "second", "a", buy(10));
  await priceAt(desk, "130");
  await desk.paper.adjust("second", { cash: "-5000" });
  await priceAt(desk, "80");
  await desk.propose(buy(1, "BOLT"));
  await priceAt(desk, "100");
  await desk.propose(buy(2, "BOLT"));
  await priceAt(desk, "100", DAY_MS);
  await desk.propose(buy(3, "BOLT"));

  expect(flipsIn(await trialOf(desk, BOTH, { maxDailyLoss: 200, maxDrawdown: 500 }))).toEqual([]);
  expect(flipsIn(await trialOf(desk, BOTH, { maxDailyLoss: 199 }))).toEqual(Array(2).fill("main group_daily_loss"));
  const drawdown = await trialOf(desk, BOTH, { maxDrawdown: 499 });
  expect([flipsIn(drawdown), drawdown.countsOwnPeak]).toEqual([Array(3).fill("main group_drawdown"), true]);
});

test("a recorded latch stands under the same limit, and opens under one that the loss did not pass", async () => {
  const desk = await openDesk();
  await saveGroup(desk, BOTH, { maxDrawdown: 100 });
  await proposeFor(desk, "second", "a", buy(10));
  await priceAt(desk, "80");
  expect((await desk.propose(buy(1))).codes).toEqual(["group_drawdown"]);
  expect(await trialOf(desk, BOTH, { maxDrawdown: 199 }, GROUP)).toMatchObject({ flips: [], countsOwnPeak: false });
  expect(flipsIn(await trialOf(desk, BOTH, { maxDrawdown: 200 }, GROUP))).toEqual(["main allowed"]);
});

test("says what it could not judge: an entry while another member was down, and a past beyond the budget", async () => {
  const desk = await openDesk();
  await desk.propose(buy(2));
  await desk.paper.control("second", { portfolio: "down" });
  await priceAt(desk, "100");
  await desk.propose(buy(1));
  await desk.propose({ type: "close", symbol: "ACME" });
  expect(await trialOf(desk, BOTH, {})).toMatchObject({ judged: 2, undecided: 1, flips: [] });
  expect(await trialOf(desk, BOTH, {}, undefined, { ...TRIAL_BUDGET, events: 0 })).toMatchObject({ judged: 0, overBudget: 3 });
});

test("someone who lacks a member can try neither its group nor a new one with it", async () => {
  const desk = await openDesk();
  await saveGroup(desk, BOTH);
  const [limited, limits] = [{ ...OPERATOR, accounts: ["main"] }, groupLimitsSchema.parse({})];
  await expect(tryGroup(desk.db, limited, { group: GROUP, accounts: ["main"], limits })).rejects.toMatchObject({
    code: "forbidden",
  });
  await expect(tryGroup(desk.db, limited, { accounts: BOTH, limits })).rejects.toMatchObject({ code: "not_found" });
});
