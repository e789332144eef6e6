import { expect, test } from "vitest";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { readAccountSummary } from "@/lib/features/accounts/account-summary";
import { listDrawdownLatches, pageAccounts } from "@/lib/features/accounts/list-accounts";
import { readReconciliation } from "@/lib/features/accounts/reconciliation";
import { ACCOUNT as account, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { setPaperQuote } from "../accounts/paper-quotes";
import { compareWithVenue } from "../reconcile/compare-with-venue";
import { acceptVenueFigures } from "./accept";
import { acknowledgeBreak } from "./acknowledge-break";
import { actByHand } from "./act-by-hand";

const ANALYST: Actor = { name: "analyst-1", role: "analyst", accounts: null };
const OUTSIDER: Actor = { name: "operator-2", role: "operator", accounts: ["other"] };

async function deskWithVanishedPosition() {
  const desk = await openTestDesk();
  await desk.propose(buy(5));
  await compareWithVenue(desk.gate, OPERATOR, account);
  await desk.paper.adjust(account, { positions: { ACME: "0" } });
  const { mismatch } = await compareWithVenue(desk.gate, OPERATOR, account);
  return { desk, mismatch };
}

test("a figure that changed after it was shown is not accepted", async () => {
  const { desk, mismatch } = await deskWithVanishedPosition();
  expect(mismatch).toEqual({
    difference: { cash: "9500", positions: { ACME: { ours: "5", theirs: "0" } } },
    graceLeftSeconds: 30,
  });
  await desk.paper.adjust(account, { positions: { ACME: "2" } });
  await expect(acceptVenueFigures(desk.gate, OPERATOR, account, mismatch?.difference)).rejects.toMatchObject({
    code: "request_conflict",
  });
  expect(await desk.events("portfolio.adopted")).toEqual([]);
});

test("an accepted mismatch is not left open, and its ghost is acknowledged once, by an operator of the account", async () => {
  const { desk, mismatch } = await deskWithVanishedPosition();
  await acceptVenueFigures(desk.gate, OPERATOR, account, mismatch?.difference);
  const { breaks } = await readReconciliation(desk.db, ANALYST, {});
  expect(breaks.map(({ kind }) => kind)).toEqual(["ghost_entry"]);
  expect((await readReconciliation(desk.db, OUTSIDER, { all: true })).breaks).toEqual([]);
  expect((await readReconciliation(desk.db, OUTSIDER, { account })).breaks).toEqual([]);

  const acknowledge = (actor: Actor) => acknowledgeBreak(desk.gate, actor, { account, seq: breaks[0]?.seq ?? 0 });
  for (const actor of [ANALYST, OUTSIDER]) await expect(acknowledge(actor)).rejects.toMatchObject({ code: "forbidden" });
  await Promise.allSettled([acknowledge(OPERATOR), acknowledge(OPERATOR)]);
  expect(await desk.events("break.acknowledged")).toHaveLength(1);
  expect((await readReconciliation(desk.db, ANALYST, {})).breaks).toEqual([]);
});

test("a close by hand that is sent twice is one order", async () => {
  const desk = await openTestDesk({ positions: { ACME: 5 } });
  const close = () =>
    actByHand(desk.gate, OPERATOR, { account, requestId: "hand-1", action: { type: "close", symbol: "ACME", qty: "2" } });
  await Promise.all([close(), close()]);
  expect((await desk.paper.ledger(account)).positions).toEqual({ ACME: "3" });
});

test("a quote set by hand is logged, and its loss shows only to those who reach the account", async () => {
  const desk = await openTestDesk({ positions: { ACME: 5 }, mandate: { maxDrawdown: 10 } });
  await setPaperQuote(desk, COMMAND_LINE, { account, symbol: "ACME", bid: "90", ask: "90" });
  expect(await desk.events("quote.set")).toMatchObject([{ body: { by: "command line", bid: "90" } }]);
  const summary = await readAccountSummary(desk.db, ANALYST, { account });
  expect(summary?.positions).toMatchObject([{ avgCost: "100", mark: "90", unrealised: "-50" }]);
  expect(summary?.readings.map(({ equity }) => equity)).toEqual(["10500", "10450"]);
  expect(await listDrawdownLatches(desk.db, OPERATOR)).toEqual([account]);
  expect((await pageAccounts(desk.db, ANALYST, { stopped: true, q: "MA" })).total).toBe(1);

  expect(await readAccountSummary(desk.db, OUTSIDER, { account })).toBeNull();
  expect(await listDrawdownLatches(desk.db, OUTSIDER)).toEqual([]);
  expect((await pageAccounts(desk.db, OUTSIDER, {})).total).toBe(0);
  await expect(compareWithVenue(desk.gate, OUTSIDER, account)).rejects.toMatchObject({ code: "forbidden" });
});
