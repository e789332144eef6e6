import { expect, test } from "vitest";
import type { Actor } from "@/lib/core/actor";
import { readAttention } from "@/lib/features/overview/attention";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import { buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { agentOf, GROUP, openMember, proposeFor, saveGroup } from "@/testing/support/group-desk";
import { listGroups, readBreakdown, readFund, readFundCurve, readGroup, readGroupHistory } from "./queries";

const OTHER = "secret-member";
const LIMITED: Actor = { ...OPERATOR, accounts: ["main"] };
const FIRST_PAGES = { asset: null, assetPage: 1, accountPage: 1 };

/** `main` is long 10 ACME and the other is short 3, both from 100, and ACME is now at 90. */
async function openFund(): Promise<TestDesk> {
  const desk = await openTestDesk({ mandate: { symbols: ["ACME"], maxDailyLoss: 400, maxGrossExposure: 2000 } });
  await openMember(desk, OTHER, { cash: "7777", mandate: { allowShort: true } });
  await saveGroup(desk, ["main", OTHER], {
    maxGrossExposure: 5555,
    maxAssetExposure: { ACME: 3333, BOLT: 4444 },
    maxDailyLoss: 666,
  });
  await desk.propose(buy(10));
  await proposeFor(desk, OTHER, "short", { type: "order", symbol: "ACME", side: "sell", qty: 3 });
  await desk.paper.adjust("main", { cash: "500" });
  desk.clock.advanceMs(120_000);
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "90", ask: "90" }]);
  for (const id of ["main", OTHER]) await syncAccount(desk.gate, id);
  return desk;
}

test("sums each level and currency apart, net of transfers, and holds a group's figures against its limits", async () => {
  const desk = await openFund();
  await openMember(desk, "euro", { currency: "EUR", cash: "50" });
  await syncAccount(desk.gate, "euro");
  const now = desk.gate.now();
  const { pools, groups } = await readFund(desk.db, OPERATOR, { groupPage: 9 }, now);
  const sums = {
    equity: "18207",
    dayResult: "-70",
    long: "900",
    short: "270",
    doubts: { unread: 0, unpriced: 0, unexplained: 0 },
  };
  expect(pools).toMatchObject([
    { currency: "USD", accounts: 2, ...sums },
    { currency: "EUR", equity: "50", dayResult: "0" },
  ]);
  expect(groups.items).toMatchObject([{ figures: sums, room: { grossExposure: "4385", dailyLoss: "596", drawdown: null } }]);

  const { assets, accounts } = await readBreakdown(desk.db, OPERATOR, { scope: { group: GROUP }, ...FIRST_PAGES }, now);
  expect(assets.items).toMatchObject([
    { asset: "ACME", long: "900", short: "270", limit: "3333", holders: 2 },
    { asset: "BOLT", long: "0", limit: "4444", holders: 0 },
  ]);
  expect(accounts.items).toMatchObject([
    { account: "main", dayResult: "-100", dailyLossLimit: "400", gross: "900", grossLimit: "2000" },
    { account: OTHER, dayResult: "30", short: "270", grossLimit: null },
  ]);
  const ofBolt = await readBreakdown(desk.db, OPERATOR, { scope: { group: GROUP }, ...FIRST_PAGES, asset: "BOLT" }, now);
  expect(ofBolt.accounts.total).toBe(0);
});

test("says which member is unread and since when, and that a position has no price", async () => {
  const desk = await openFund();
  const readAt = desk.gate.now();
  await desk.paper.control(OTHER, { portfolio: "down" });
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "90", ask: "90", frozen: true }]);
  desk.clock.advanceMs(3_600_000);
  for (const id of ["main", OTHER]) await syncAccount(desk.gate, id);
  const now = desk.gate.now();

  expect(await readGroup(desk.db, OPERATOR, { group: GROUP }, now)).toMatchObject({
    unread: [{ account: OTHER, readAt }],
    figures: { doubts: { unread: 1, unpriced: 2 } },
  });
  const breakdown = await readBreakdown(desk.db, OPERATOR, { scope: { group: GROUP }, ...FIRST_PAGES }, now);
  expect(breakdown).toMatchObject({ unread: 1, assets: { items: [{ asset: "ACME", unpriced: 2 }, { unpriced: 0 }] } });
  const unreadFor = async (actor: Actor) =>
    (await readAttention(desk.db, actor, {}, now)).items.filter(({ kind }) => kind === "unread_member");
  expect(await unreadFor(OPERATOR)).toMatchObject([{ account: OTHER, group: GROUP, since: readAt }]);
  expect([await unreadFor(LIMITED), await unreadFor({ ...OPERATOR, role: "analyst" })]).toEqual([[], []]);
  expect(await readGroup(desk.db, LIMITED, { group: GROUP }, now)).toMatchObject({ allRead: false, unread: [] });
});

test("someone who lacks a member gets the room that its own agent gets, and no name, limit or total", async () => {
  const desk = await openFund();
  const now = desk.gate.now();
  const replies = [
    await readFund(desk.db, LIMITED, { groupPage: 1 }, now),
    await readGroup(desk.db, LIMITED, { group: GROUP }, now),
    await listGroups(desk.db, agentOf("main"), { now }),
  ];
  expect(JSON.stringify(replies)).not.toMatch(/secret|BOLT|5555|3333|666|7807|18207|"270"/);
  const assets = [{ asset: "ACME", long: "2433", short: null }];
  expect(replies[1]).toMatchObject({ room: { grossExposure: "4385", assets, dailyLoss: "596" }, limits: null, figures: null });
  expect((await desk.propose(buy(1))).checks).toContainEqual(
    expect.objectContaining({ code: "group_asset_exposure", limit: "2433" }),
  );

  const scope = { group: GROUP };
  for (const ask of [
    () => readBreakdown(desk.db, LIMITED, { scope, ...FIRST_PAGES }),
    () => readFundCurve(desk.db, LIMITED, { scope, range: "all" }),
    () => readGroupHistory(desk.db, LIMITED, scope),
    () => listGroups(desk.db, LIMITED, { account: OTHER, now }),
  ])
    await expect(ask()).rejects.toMatchObject({ code: "forbidden" });
  const agentOfAll: Actor = { ...agentOf("main"), accounts: null };
  expect((await listGroups(desk.db, agentOfAll, { now })).items).toMatchObject([{ limits: null, figures: null }]);
  const stranger = { ...OPERATOR, accounts: ["nobody"] };
  expect([await readGroup(desk.db, stranger, scope), (await listGroups(desk.db, stranger, { now })).items]).toEqual([null, []]);
});

test("the history hides a version, and the note after it, from someone who lacks a member that it had", async () => {
  const desk = await openFund();
  await setGroup(
    desk.gate,
    OPERATOR,
    groupChangeSchema.parse({ group: GROUP, accounts: ["main"], limits: {}, note: `${OTHER} is down` }),
  );
  const whole = await readGroupHistory(desk.db, OPERATOR, { group: GROUP });
  expect(whole.versions[0]).toMatchObject({
    author: OPERATOR.name,
    note: `${OTHER} is down`,
    previous: { accounts: ["main", OTHER] },
  });
  const limited = await readGroupHistory(desk.db, LIMITED, { group: GROUP });
  expect(limited.versions.map(({ terms }) => terms?.accounts)).toEqual([["main"], undefined]);
  expect(JSON.stringify(limited)).not.toMatch(/secret|5555/);
});
