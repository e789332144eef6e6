import { expect, test } from "vitest";
import type { Actor } from "@/lib/core/actor";
import { halt, resume } from "@/lib/gate/operate/halt";
import { ACCOUNT, buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { GROUP, openMember, proposeFor, saveGroup } from "@/testing/support/group-desk";
import { goTo, reportOn, rowsIn } from "@/testing/support/report-desk";
import { listReports } from "./list-reports";

const subject = { kind: "group", name: GROUP } as const;
const limitedTo = (...accounts: string[]): Actor => ({ ...OPERATOR, accounts });

/** On Tuesday, `late` trades and is paid into before it joins at noon, and again after it has left at 18:00. */
async function openFund(): Promise<TestDesk> {
  const desk = await openTestDesk();
  await openMember(desk, "late", { cash: "5000", feeBps: "10" });
  await saveGroup(desk, [ACCOUNT], { maxAssetExposure: { ACME: 2000 } });
  await desk.propose(buy(10));
  await goTo(desk, "05T20:00");
  await goTo(desk, "06T09:00");
  await proposeFor(desk, "late", "before", buy(20));
  await desk.paper.adjust("late", { cash: "700" });
  await halt(desk.gate, OPERATOR, { account: "late", level: "pause" });
  await goTo(desk, "06T12:00", 105);
  await desk.paper.adjust(ACCOUNT, { cash: "-40" });
  await desk.snapshot();
  await saveGroup(desk, [ACCOUNT, "late"], { maxAssetExposure: { ACME: 5000 } });
  await goTo(desk, "06T13:00", 110);
  await resume(desk.gate, OPERATOR, { account: "late" });
  await proposeFor(desk, "late", "during", buy(10));
  await proposeFor(desk, "late", "too-much", buy(9));
  await desk.paper.adjust("late", { cash: "1000" });
  await goTo(desk, "06T14:00", 110);
  await halt(desk.gate, OPERATOR, { group: GROUP, level: "pause", note: "main is too long" });
  await goTo(desk, "06T18:00", 108);
  await saveGroup(desk, [ACCOUNT], { maxAssetExposure: { ACME: 5000 } });
  await desk.paper.adjust("late", { cash: "-3" });
  await goTo(desk, "06T20:00", 104);
  await proposeFor(desk, "late", "after", buy(1));
  await goTo(desk, "07T09:00", 104);
  return desk;
}

test("a member counts for the time that it was one", async () => {
  const report = await reportOn(await openFund(), "2026-01-06", { subject });
  // main's 10 gained 4 each. As a member, late's 20 went from 105 to 108 and its 10 from 110 to 108, for a fee of 1.10.
  // It joined with 5,798 and left with 6,836.90.
  expect(rowsIn(report, "Result")).toEqual([
    "Opening equity | 10,000.00",
    "Deposits | +1,000.00",
    "Withdrawals | −40.00",
    "Members that joined or left | −1,038.90",
    "Result, net of transfers | +78.90",
    "Prices and trades | +80.00",
    "Fees | −1.10",
    "Charges | 0.00",
    "Closing equity | 10,000.00",
  ]);
  expect(report.highestExposure).toMatchObject({ long: "4400", short: "0" });
  expect(report.limits.filter(({ label }) => label === "ACME, long")).toMatchObject([
    { limit: "2000", to: "2026-01-06T12:00:00.000Z", highest: { used: "1050", percent: "52.5" } },
    { limit: "5000", to: "2026-01-07T00:00:00.000Z", highest: { used: "4400", percent: "88" } },
  ]);
  expect(report.verdicts).toEqual([
    { verdict: "allowed", n: 1, reasons: [] },
    { verdict: "rejected", n: 1, reasons: [{ code: "group_asset_exposure", n: 1 }] },
  ]);
  expect(rowsIn(report, "Halts and resumes")).toEqual([
    "late | Pause | 09:00, by operator-1 | 13:00, resumed by operator-1 | 1 h",
    "Group fund | Pause | 14:00, by operator-1: “main is too long” | Not in this period | 10 h",
  ]);
  expect(rowsIn(report, "Members")).toEqual(["late | paper | USD | from 12:00 until 18:00", "main | paper | USD | throughout"]);
});

test("a member's own report has its group's halt, and nothing of another member", async () => {
  const desk = await openFund();
  const report = await reportOn(desk, "2026-01-06", { subject: { kind: "account", name: "late" }, actor: limitedTo("late") });
  expect(report.halts.items.at(-1)).toMatchObject({ owner: subject, ending: { how: "left_group" }, lengthMs: 4 * 3_600_000 });
  expect(JSON.stringify(report)).not.toContain(ACCOUNT);
});

test("a group's report needs every member, of today and of every day since the period began", async () => {
  const desk = await openFund();
  const actor = limitedTo(ACCOUNT);
  await expect(reportOn(desk, "2026-01-06", { subject, actor })).rejects.toThrow("an account that is not one of yours");
  await expect(reportOn(desk, "2026-01-06", { subject, actor: limitedTo("late") })).rejects.toMatchObject({ code: "not_found" });
  const later = await reportOn(desk, "2026-01-07", { subject, actor });
  expect(later.halts.items).toMatchObject([{ owner: subject, note: null }]);
  expect(JSON.stringify(later)).not.toContain('"late"');

  const resultsFor = async (viewer: Actor): Promise<unknown[]> =>
    (await listReports(desk.db, viewer, { period: "day", date: "2026-01-06", nowMs: desk.clock.nowMs() })).headlines.map(
      ({ name, figures }) => [name, figures?.result],
    );
  expect(await resultsFor(OPERATOR)).toEqual([
    [GROUP, "78.9"],
    ["late", "16.796"],
    [ACCOUNT, "40"],
  ]);
  expect(await resultsFor(actor)).toEqual([
    [GROUP, undefined],
    [ACCOUNT, "40"],
  ]);

  await saveGroup(desk, [ACCOUNT, "late"]);
  await expect(reportOn(desk, "2026-01-07", { subject, actor })).rejects.toThrow("only someone who has every one");
});

test("a group's latch has its loss in the group's report, and not in a member's", async () => {
  const desk = await openTestDesk();
  await saveGroup(desk, [ACCOUNT], { maxDailyLoss: 50, timezone: "Asia/Tokyo" });
  await desk.propose(buy(10));
  await goTo(desk, "05T16:00", 92);
  await goTo(desk, "07T09:00", 92);
  const report = await reportOn(desk, "2026-01-06", { subject });
  expect(rowsIn(report, "Latches")).toEqual([
    "Group fund | Daily loss: 80.00 against 50.00 | 01:00 | 24:00, with the day | 23 h",
  ]);
  expect(rowsIn(report, "Use of limits")).toEqual(["Daily loss | throughout | 50.00 | 80.00 | 160% | 01:00"]);
  expect(rowsIn(await reportOn(desk, "2026-01-06"), "Latches")).toEqual([
    "Group fund | Daily loss | 2026-01-05 16:00 | 15:00, with the day | 15 h",
  ]);
});
