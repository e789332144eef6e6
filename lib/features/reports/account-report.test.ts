import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { notePass } from "@/db/background";
import type { Actor } from "@/lib/core/actor";
import type { Decision } from "@/lib/core/messages/decisions";
import { msOf, virtualClock } from "@/lib/core/time";
import { answerHold } from "@/lib/gate/decide/approve";
import { halt, resume } from "@/lib/gate/operate/halt";
import { markTransfer } from "@/lib/gate/operate/mark-transfer";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { openForTest, temporaryPath } from "@/testing/support/database";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { changeMandate, goTo, reportOn, rowsIn } from "@/testing/support/report-desk";
import { cautionsOf } from "./wording";

// The desk opens on Monday 2026-01-05 at 15:00 UTC, with 10,000 in cash and ACME at 100.

const user = (name: string): Actor => ({ ...OPERATOR, name, person: name });
const account = ACCOUNT;

test("the result is net of a deposit and a withdrawal, and fees and charges explain it", async () => {
  const desk = await openTestDesk({ feeBps: "10", mandate: { allowShort: true } });
  await desk.propose(buy(10));
  await goTo(desk, "05T20:00", 110);
  await goTo(desk, "06T09:00", 110);
  await desk.paper.adjust(account, { cash: "2000" });
  await desk.propose(buy(20));
  await goTo(desk, "06T12:00", 120);
  await desk.paper.charge(account, { amount: "-7.5", symbol: "ACME" });
  await desk.propose({ type: "order", symbol: "ACME", side: "sell", qty: 35 });
  await goTo(desk, "06T15:00", 118);
  // No price moves after this, so only the transfer itself can store a reading.
  await desk.paper.adjust(account, { cash: "-500" });
  await goTo(desk, "06T16:00", 118);
  await goTo(desk, "07T09:00", 100);

  // 30 gained 10 each and a short of 5 gained 2 each. The fees are 0.1% of 2,200 and of 4,200.
  const day = await reportOn(desk, "2026-01-06");
  expect(rowsIn(day, "Result")).toEqual([
    "Opening equity | 10,099.00",
    "Deposits | +2,000.00",
    "Withdrawals | −500.00",
    "Result, net of transfers | +296.10",
    "Prices and trades | +310.00",
    "Fees | −6.40",
    "Charges | −7.50",
    "Closing equity | 11,895.10",
  ]);
  expect(rowsIn(day, "Exposure")).toEqual([
    "At the end | 0.00 | 590.00 | 590.00",
    "Highest, at 12:00 | 3,600.00 | 0.00 | 3,600.00",
  ]);

  const week = await reportOn(desk, "2026-01-11", { period: "week" });
  expect(week.equity).toMatchObject({
    opening: { equity: "10000" },
    result: "485.1",
    fees: "-7.4",
    closing: { equity: "11985.1" },
  });
  expect(week.days.map(({ result }) => result)).toEqual(["99", "296.1", "90"]);
  expect(cautionsOf(week)[0]).toBe("This week has not ended. The figures are up to 2026-01-07 09:00.");
  expect(cautionsOf(day).join()).not.toContain("has not ended");
});

test("a day is the mandate's, and one that has not begun is refused", async () => {
  const desk = await openTestDesk({ mandate: { timezone: "America/New_York" } });
  await desk.propose(buy(10));
  await goTo(desk, "06T04:59", 103);
  await expect(reportOn(desk, "2026-01-06")).rejects.toThrow("date: that day has not begun in America/New_York.");
  await goTo(desk, "06T05:00", 110);
  expect(await reportOn(desk, "2026-01-05")).toMatchObject({ period: { hasEnded: true }, equity: { result: "30" } });
  expect(await reportOn(desk, "2026-01-06")).toMatchObject({ period: { hasEnded: false }, equity: { result: "70" } });
  const before = await reportOn(desk, "2026-01-04");
  expect([before.equity, before.limits, cautionsOf(before)]).toEqual([null, [], ["The account did not exist yet."]]);
});

test("a fall of cash is a loss until it is marked, and the day of the marking takes it back", async () => {
  const desk = await openTestDesk({ mandate: { settleGraceSeconds: 0 } });
  await desk.paper.adjust(account, { cash: "-300", explained: false });
  await goTo(desk, "05T16:00");
  await goTo(desk, "05T16:01");
  await goTo(desk, "06T09:00");
  await markTransfer(desk.gate, user("ann"), { account, note: "Rent" });

  const rest = { trading: "0", corrections: "0", closing: { equity: "9700" } };
  const monday = await reportOn(desk, "2026-01-05");
  expect(monday.equity).toMatchObject({ ...rest, result: "-300", unexplained: "-300", withdrawals: "0" });
  expect(rowsIn(monday, "Breaks")).toEqual([
    expect.stringMatching(/^16:0\d \| Unexplained cash \| Acknowledged by ann: “Rent”$/),
  ]);
  expect((await reportOn(desk, "2026-01-06")).equity).toMatchObject({
    ...rest,
    result: "300",
    unexplained: "300",
    withdrawals: "-300",
  });
  const week = await reportOn(desk, "2026-01-06", { period: "week" });
  expect(week.equity).toMatchObject({ ...rest, result: "0", unexplained: "0", withdrawals: "-300" });
});

test("each limit is held against what it was at the time", async () => {
  const desk = await openTestDesk({ mandate: { maxDailyLoss: 400, maxGrossExposure: 4000, maxPositionNotional: 2500 } });
  await desk.propose(buy(20));
  await desk.propose(buy(20));
  await goTo(desk, "05T16:00", 95);
  await goTo(desk, "05T17:00", 98);
  await changeMandate(desk, { maxDailyLossPct: 2, maxGrossExposure: 4000, maxOpenOrders: 3 });
  await goTo(desk, "05T18:00", 97);
  await goTo(desk, "06T09:00", 97);
  await changeMandate(desk, { maxDailyLoss: 1, maxGrossExposure: 9 });

  const report = await reportOn(desk, "2026-01-05");
  expect(rowsIn(report, "Use of limits")).toEqual([
    "Daily loss | from 15:00 until 17:00 | 400.00 | 100.00 | 25% | 16:00",
    "Daily loss | from 17:00 | 200.00 | 60.00 | 30% | 18:00",
    "Gross exposure | from 15:00 | 4,000.00 | 2,000.00 | 50% | 15:00",
    "Position value * | from 15:00 until 17:00 | 2,500.00 | 2,000.00 | 80% | 15:00",
    "Open orders * | from 17:00 | 3 | No entry | – | –",
  ]);
  expect(rowsIn(report, "Verdicts")).toEqual(["Allowed | 1 | ", "Rejected | 1 | the position would pass its value limit (1)"]);
  // Yesterday's loss is not today's, but what is still held counts with no new reading.
  expect(rowsIn(await reportOn(desk, "2026-01-06"), "Use of limits")).toEqual(
    expect.arrayContaining([
      "Daily loss | until 09:00 | 198.80 | 0.00 | 0% | –",
      "Gross exposure | until 09:00 | 4,000.00 | 1,940.00 | 48.5% | 00:00",
      "Gross exposure | from 09:00 | 9.00 | 1,940.00 | 21,555.6% | 09:00",
    ]),
  );
});

test("leverage is measured on margin, and a symbol is held against its own limit", async () => {
  const mandate = { maxLeverage: 4, maxOrderNotional: 50_000, perSymbol: { BOLT: { maxOrderNotional: 1000 } } };
  const desk = await openTestDesk({ leverage: "10", mandate });
  await desk.propose(buy(9, "BOLT"));
  await desk.propose(buy(200));
  await goTo(desk, "05T16:00", 90);
  // 18,900 is held on an equity of 8,000.
  expect(rowsIn(await reportOn(desk, "2026-01-05"), "Use of limits")).toEqual([
    "Leverage | from 15:00 | 4× | 2.36× | 59.1% | 16:00",
    "Order value * | from 15:00 | 1,000.00 | 900.00 | 90% | 15:00",
  ]);
});

test("a fee that is taken in coins, or estimated and then posted, counts once", { tags: "slow" }, async () => {
  const symbol = "BTC/USD";
  const desk = await openAlpacaDesk({ requireStop: false, symbols: [symbol] });
  async function equityAfterPasses(): Promise<unknown> {
    for (const seconds of [6, 40, 6]) await desk.pass(seconds);
    return (await reportOn(desk, "2026-01-05")).equity;
  }
  await desk.pass();
  desk.fake.controls.feeTerms({ takerBps: 22, saleFeeLeaves: "when_posted" });
  await desk.propose("buy", buy("0.5", symbol));
  await desk.propose("close", { type: "close", symbol });
  // At 50,000, the buy pays 0.22% of 25,000. The sale of 24,945 is estimated at 0.25%, and pays 0.22% rounded up.
  expect(await equityAfterPasses()).toMatchObject({ result: "-117.37", fees: "-117.37", trading: "0", hasEstimatedFees: true });
  desk.fake.controls.postFees();
  expect(await equityAfterPasses()).toMatchObject({
    result: "-109.88",
    fees: "-109.88",
    charges: "0",
    trading: "0",
    hasEstimatedFees: false,
  });
});

test("an entry that was cut to fit is not counted at the size that was asked for", async () => {
  const desk = await openTestDesk({ mandate: { maxOrderNotional: 1000, onBreach: "resize" } });
  await desk.propose(buy(50));
  expect(rowsIn(await reportOn(desk, "2026-01-05"), "Use of limits")).toEqual([
    "Order value * | from 15:00 | 1,000.00 | Unknown | – | –",
  ]);
  await desk.propose(buy(4));
  expect((await reportOn(desk, "2026-01-05")).limits).toMatchObject([{ highest: { used: "400" }, unmeasured: 1 }]);
});

test("halts and latches count from before the period, with who ended them", async () => {
  const desk = await openTestDesk({ mandate: { maxDailyLoss: 100, maxDrawdown: 150 } });
  await desk.propose(buy(20));
  await goTo(desk, "05T22:00", 90);
  await halt(desk.gate, user("ann"), { account, level: "pause", note: "Odd fills" });
  await goTo(desk, "06T02:00", 90);
  await halt(desk.gate, user("bob"), { account, level: "full" });
  await goTo(desk, "06T09:30", 90);
  await resume(desk.gate, user("cy"), { account, note: "Checked" });
  await goTo(desk, "07T09:00", 90);

  const [monday, tuesday, wednesday] = [
    await reportOn(desk, "2026-01-05"),
    await reportOn(desk, "2026-01-06"),
    await reportOn(desk, "2026-01-07"),
  ];
  expect(rowsIn(monday, "Halts and resumes")).toEqual(["main | Pause | 22:00, by ann: “Odd fills” | Not in this period | 2 h"]);
  expect(rowsIn(monday, "Latches")).toEqual([
    "main | Daily loss: 200.00 against 100.00 | 22:00 | 24:00, with the day | 2 h",
    "main | Drawdown: 200.00 against 150.00 | 22:00 | Not in this period | 2 h",
  ]);
  expect(rowsIn(tuesday, "Halts and resumes")).toEqual([
    "main | Pause | 2026-01-05 22:00, by ann: “Odd fills” | 02:00, changed by bob | 2 h",
    "main | Full halt | 02:00, by bob | 09:30, resumed by cy: “Checked” | 7 h 30 min",
  ]);
  expect(rowsIn(tuesday, "Latches")).toEqual([
    "main | Drawdown: 200.00 against 150.00 | 2026-01-05 22:00 | 09:30, resumed by cy: “Checked” | 9 h 30 min",
  ]);
  expect([wednesday.halts.total, wednesday.latches.total]).toEqual([0, 0]);
  // The resume reset the peak, though it stored no reading.
  expect([tuesday, wednesday].map(({ limits }) => limits.find(({ id }) => id === "drawdown")?.highest?.used)).toEqual([
    "200",
    "0",
  ]);
});

test("a latch ends when its limit is removed", async () => {
  const desk = await openTestDesk({ mandate: { maxDrawdown: 150 } });
  await desk.propose(buy(20));
  await goTo(desk, "05T16:00", 90);
  await goTo(desk, "05T17:00", 90);
  await changeMandate(desk, {});
  await goTo(desk, "06T09:00", 90);
  expect((await reportOn(desk, "2026-01-05")).latches.items).toMatchObject([
    { ending: { how: "limit_removed" }, lengthMs: 3_600_000 },
  ]);
  expect((await reportOn(desk, "2026-01-06")).latches.items).toEqual([]);
});

test("approvals name both people, even when the first gave theirs the day before", async () => {
  const desk = await openTestDesk({ mandate: { approvalNotional: 500, secondApprovalNotional: 2000 } });
  const answer = (name: string, { id, hold }: Decision, approve: boolean, note?: string): Promise<Decision> =>
    answerHold(desk.gate, user(name), id, { fingerprint: hold?.fingerprint ?? "", approve, note });
  await goTo(desk, "05T23:58");
  await answer("bob", await desk.propose(buy(6)), false, "Too late");
  const large = await desk.propose(buy(25));
  await answer("ann", large, true);
  await goTo(desk, "06T00:01");
  await answer("bob", large, true);

  expect(rowsIn(await reportOn(desk, "2026-01-05"), "Approvals")).toEqual([
    "23:58 | Buy 6 ACME | Declined | bob: “Too late”",
    "23:58 | Buy 25 ACME | Waited for a second person | ann",
  ]);
  expect(rowsIn(await reportOn(desk, "2026-01-06"), "Approvals")).toEqual([
    "00:01 | Buy 25 ACME | Approved | First approval: ann; then bob",
  ]);
});

test("unwatched time is cut to the period, and counts from the account's opening", async () => {
  const desk = await openTestDesk();
  for (const time of ["05T23:00", "06T01:30"]) await notePass(desk.db, `2026-01-${time}:00.000Z`);
  await goTo(desk, "06T01:31");
  expect(rowsIn(await reportOn(desk, "2026-01-05"), "Unwatched periods")).toEqual(["15:00 | 23:00 | 8 h", "23:00 | 24:00 | 1 h"]);
  expect(rowsIn(await reportOn(desk, "2026-01-06"), "Unwatched periods")).toEqual(["00:00 | 01:30 | 1 h 30 min"]);
});

test("it is refused to an agent, and to a user without the account", async () => {
  const desk = await openTestDesk();
  for (const actor of [AGENT, { ...OPERATOR, accounts: ["other"] }])
    await expect(reportOn(desk, "2026-01-05", { actor })).rejects.toMatchObject({ code: "forbidden" });
});

test("data of format 1 has its result and transfers, and an unknown exposure", { tags: "slow" }, async () => {
  const location = temporaryPath();
  cpSync(join(process.cwd(), "testing/formats/1/data/countersign.db"), location);
  const old = { db: await openForTest(location, { onProgress() {} }), clock: virtualClock(msOf("2026-01-08T00:00:00Z")) };
  const reportOf = (name: string) => reportOn(old, "2026-01-05", { subject: { kind: "account", name } });

  // Its log has 3 shares at 10 taken over from the venue, a deposit of 250 and a fee of 0.10.
  const faults = await reportOf("faults");
  expect(faults.equity).toMatchObject({ opening: { equity: "10040" }, closing: { equity: "10319.9" } });
  expect(faults.equity).toMatchObject({ deposits: "250", result: "29.9", trading: "30", fees: "-0.1", corrections: "0" });
  expect(rowsIn(faults, "Exposure")).toEqual([
    "At the end | Unknown | Unknown | Unknown",
    "Highest | Unknown | Unknown | Unknown",
  ]);

  const sizes = await reportOf("sizes");
  expect(sizes.limits.find(({ id }) => id === "daily_loss")).toMatchObject({
    limit: "50",
    highest: { used: "100.29", percent: "200.6" },
  });
  expect(sizes.latches.items.map(({ code, ending }) => `${code} ${ending?.how}`)).toEqual([
    "daily_loss next_day",
    "drawdown resumed",
  ]);
  expect((await reportOf("paper")).approvals.items.map(({ outcome }) => outcome)).toEqual([
    "approved",
    "declined",
    "expired",
    "void",
  ]);
});

test("a transfer of format 1, which stored no reading, is in the equity of its own day", async () => {
  const desk = await openTestDesk();
  const { risk } = await desk.gate.load(account);
  await desk.gate.transact(account, (draft) => {
    draft.emit("equity.read", { risk: risk as NonNullable<typeof risk>, marks: {} });
    draft.emit("cash.adjusted", { amount: "250" });
  });
  desk.clock.setMs(msOf("2026-01-07T00:00:00Z"));
  const rest = { result: "0", corrections: "0", closing: { equity: "10250" } };
  expect((await reportOn(desk, "2026-01-05")).equity).toMatchObject({ ...rest, deposits: "250" });
  expect((await reportOn(desk, "2026-01-06")).equity).toMatchObject({ ...rest, opening: { equity: "10250" }, deposits: "0" });
});
