import { expect, test } from "vitest";
import { FAILED_READ } from "@/lib/core/venue-read";
import { halt } from "@/lib/gate/operate/halt";
import { syncAccount, syncAll } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { GROUP, openMember, proposeFor, saveGroup } from "@/testing/support/group-desk";
import { figureMetrics } from "./figure-metrics";
import { readVitals } from "./vitals";

const MAIN = 'account="main",evidence="paper",currency="USD"';
const FUND = 'group="fund",evidence="paper",currency="USD+USDC"';

const scrape = async ({ db, clock }: TestDesk): Promise<string[]> =>
  (await readVitals(db, OPERATOR, { nowMs: clock.nowMs() })).figures.split("\n");

/** One member is long 20 ACME and the other short 10, both from 100, and ACME is now at 90. */
async function openFund(): Promise<TestDesk> {
  const desk = await openTestDesk({ mandate: { maxDailyLoss: 500, maxOpenOrders: 4 }, equityIntervalMs: 0 });
  await openMember(desk, "second", { currency: "USDC", mandate: { allowShort: true } });
  const limits = { maxGrossExposure: 5000, maxAssetExposure: { ACME: 4000 }, maxDailyLoss: 80, par: ["USD", "USDC"] };
  await saveGroup(desk, [ACCOUNT, "second"], limits);
  await desk.propose(buy(20));
  await proposeFor(desk, "second", "short", { type: "order", symbol: "ACME", side: "sell", qty: 10 });
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "90", ask: "90" }]);
  await syncAll(desk.gate);
  return desk;
}

test("each account and group has its equity, exposure and use of the limits that are set", async () => {
  const desk = await openFund();
  const lines = await scrape(desk);
  expect(lines).toEqual(
    expect.arrayContaining([
      `countersign_account_equity{${MAIN}} 9800`,
      `countersign_account_exposure{${MAIN},side="long"} 1800`,
      `countersign_account_exposure{${MAIN},side="short"} 0`,
      'countersign_account_exposure{account="second",evidence="paper",currency="USDC",side="short"} 900',
      `countersign_account_limit{${MAIN},limit="dailyLoss",unit="money"} 500`,
      `countersign_account_limit_used{${MAIN},limit="dailyLoss",unit="money"} 200`,
      `countersign_account_limit_used{${MAIN},limit="openOrders",unit="count"} 0`,
      `countersign_group_equity{${FUND}} 19900`,
      `countersign_group_exposure{${FUND},side="short"} 900`,
      `countersign_group_limit_used{${FUND},limit="dailyLoss",unit="money"} 100`,
      `countersign_group_limit_used{${FUND},limit="grossExposure",unit="money"} 2700`,
      `countersign_group_limit_used{${FUND},limit="assetExposure",unit="money",asset="ACME",side="long"} 1800`,
      `countersign_group_limit{${FUND},limit="assetExposure",unit="money",asset="ACME",side="short"} 4000`,
      `countersign_group_latched{${FUND}} 1`,
      `countersign_group_halted{${FUND}} 0`,
      `countersign_group_members_unread{${FUND}} 0`,
    ]),
  );
  expect(lines.filter((line) => line.includes('limit="drawdown"'))).toEqual([]);

  await halt(desk.gate, OPERATOR, { group: GROUP, level: "pause" });
  expect(await scrape(desk)).toContain(`countersign_group_halted{${FUND}} 1`);
});

test("an account that cannot be read has no figures, and nor has its group, but both keep their limits", async () => {
  const desk = await openFund();
  desk.clock.advanceMs(3_600_000);
  await syncAccount(desk.gate, "second");
  desk.intercept(() => ({ read: async () => FAILED_READ }));
  await syncAccount(desk.gate, ACCOUNT);

  const lines = await scrape(desk);
  const metricsOf = (labels: string): string[] => [
    ...new Set(lines.filter((line) => line.includes(labels)).map((line) => line.replace(/^countersign_|\{.*/g, ""))),
  ];
  expect(metricsOf(MAIN)).toEqual(["account_limit"]);
  expect(metricsOf(FUND)).toEqual(["group_limit", "group_halted", "group_latched", "group_members", "group_members_unread"]);
  expect(lines).toContain(`countersign_group_members_unread{${FUND}} 1`);
  expect(lines).toContain('countersign_account_equity{account="second",evidence="paper",currency="USDC"} 10100');
});

test("an asset's name cannot end its label", () => {
  const limit = {
    name: "assetExposure",
    unit: "money",
    asset: { name: 'A"}\\\n', side: "long" },
    used: null,
    limit: "1",
  } as const;
  const account = { name: ACCOUNT, evidence: "paper", currency: "USD", equity: null, exposure: null, limits: [limit] };
  expect(figureMetrics({ accounts: [account], groups: [] })).toContain(String.raw`asset="A\"}\\\n",side="long"} 1`);
});
