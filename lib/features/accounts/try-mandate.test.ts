import { expect, test } from "vitest";
import { mandateSchema } from "@/lib/core/rules";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { readMandateHistory } from "./mandate-history";
import { tryMandate } from "./try-mandate";

const mandateOf = (rules) => mandateSchema.parse({ symbols: ["ACME", "BOLT"], ...rules });
const flipsOf = async (desk, rules, actor = OPERATOR) =>
  (await tryMandate(desk.db, actor, { account: ACCOUNT, draft: mandateOf(rules) })).flips.map(({ recorded, draft }) =>
    `${recorded.verdict} > ${draft.verdict} ${draft.codes}`.trim(),
  );

test("an unchanged mandate flips nothing, even among decisions made under older versions", async () => {
  const desk = await openTestDesk({ mandate: { maxOrderNotional: 500 } });
  await desk.propose(buy(8));
  await setMandate(desk.gate, OPERATOR, { account: ACCOUNT, mandate: mandateOf({ approvalNotional: 300 }) });
  await desk.propose(buy(4));
  expect(await flipsOf(desk, { approvalNotional: 300 })).toEqual([]);
  expect(await flipsOf(desk, {})).toEqual(["held > allowed"]);
});

test("a new rule counts only the orders that came before each decision", async () => {
  const desk = await openTestDesk();
  for (const qty of [1, 2, 3]) await desk.propose(buy(qty));
  expect(await flipsOf(desk, { maxEntriesPerWeek: 2 })).toEqual([expect.stringMatching(/^allowed > rejected/)]);
});

test("a loss latch holds under a tighter limit, and not under a looser one", async () => {
  const desk = await openTestDesk({ mandate: { maxDailyLoss: 50 } });
  await desk.propose(buy(10));
  for (const price of ["90", "100"]) {
    desk.clock.advanceMs(1000);
    await desk.paper.setQuote({ symbol: "ACME", bid: price, ask: price });
    await desk.snapshot();
  }
  expect((await desk.propose(buy(1))).codes).toEqual(["daily_loss"]);
  expect(await flipsOf(desk, { maxDailyLoss: 40 })).toEqual([]);
  expect(await flipsOf(desk, { maxDailyLoss: 500 })).toEqual(["rejected > allowed"]);
});

test("an account out of reach has no history and cannot be tried", async () => {
  const desk = await openTestDesk();
  const outsider = { name: "analyst-1", role: "analyst", accounts: ["other"] } as const;
  await expect(flipsOf(desk, {}, outsider)).rejects.toMatchObject({ code: "not_found" });
  expect(await readMandateHistory(desk.db, outsider, { account: ACCOUNT })).toBeNull();
});

test("a latch is compared across an amount and a percent", async () => {
  const desk = await openTestDesk({ cash: "10000", mandate: { maxDailyLossPct: "0.5" } });
  await desk.propose(buy(10));
  for (const price of ["90", "100"]) {
    desk.clock.advanceMs(1000);
    await desk.paper.setQuote({ symbol: "ACME", bid: price, ask: price });
    await desk.snapshot();
  }
  expect((await desk.propose(buy(1))).codes).toEqual(["daily_loss"]);
  expect(await flipsOf(desk, { maxDailyLoss: 50 })).toEqual([]);
  expect(await flipsOf(desk, { maxDailyLoss: 500, maxDailyLossPct: "0.4" })).toEqual([]);
  expect(await flipsOf(desk, { maxDailyLossPct: 5 })).toEqual(["rejected > allowed"]);
});
