import { expect, test } from "vitest";
import { ACCOUNT, buy, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { openMember, saveGroup } from "@/testing/support/group-desk";
import { listenFor } from "@/testing/support/notices";
import { changeMandate, goTo } from "@/testing/support/report-desk";
import { announceReports, reportPass } from "./announce-reports";
import type { NoticeKind, WebhookNotice } from "./notices";

/** Gives a round at a time of January 2026, which a running server and one that has just started make at once. */
async function subscribe(
  desk: TestDesk,
  ...kinds: NoticeKind[]
): Promise<(time: string, price?: number) => Promise<WebhookNotice[]>> {
  const round = await listenFor(desk, ...kinds);
  const running = reportPass(desk.gate);
  return async (time, price) => {
    await goTo(desk, time, price);
    await Promise.all([running(), reportPass((await desk.openAnother()).gate)()]);
    return round();
  };
}

test("a report is told of once, after its day or week has ended in its own zone", async () => {
  const desk = await openTestDesk({ mandate: { timezone: "America/New_York" } });
  const roundAt = await subscribe(desk, "daily_report", "weekly_report");
  await desk.propose(buy(10));
  expect(await roundAt("06T04:59", 103)).toEqual([]);
  expect(await roundAt("06T05:00", 110)).toMatchObject([
    {
      kind: "daily_report",
      title: "The daily report for 2026-01-05",
      text: "main (paper): +30.00 USD, net of transfers.",
      url: "http://127.0.0.1:4400/reports?account=main&period=day&date=2026-01-05",
    },
  ]);
  expect(await roundAt("06T05:01", 110)).toEqual([]);

  // After an outage of a week, each kind has one notice.
  const late = await roundAt("13T12:00", 110);
  expect(late.map(({ title }) => title).sort()).toEqual([
    "The daily report for 2026-01-12. No notice was sent for the 6 days before",
    "The weekly report for the week from 2026-01-05",
  ]);
  expect(await roundAt("13T12:01", 110)).toEqual([]);
});

test("many reports share a notice, which names the groups first and links to the list", async () => {
  const desk = await openTestDesk();
  for (let n = 10; n < 30; n++) await openMember(desk, `a${n}`);
  await openMember(desk, "pretend", { evidence: "simulation" });
  await saveGroup(desk, [ACCOUNT, "a10"]);
  const notices = await (await subscribe(desk, "daily_report"))("06T00:00");
  expect(notices).toMatchObject([{ count: 22, url: "http://127.0.0.1:4400/reports?period=day&date=2026-01-05" }]);
  expect(notices[0]?.text).toMatch(/^Group fund \(paper\): 0\.00 USD.*\n(a1.*\n){7}And 14 more\.$/);
});

test("a webhook gets none unasked, and none for a period that ended before it was added", async () => {
  const desk = await openTestDesk();
  expect(await (await subscribe(desk, "halt", "trade"))("06T00:00")).toEqual([]);
  expect(await desk.events("report.day_ended")).toEqual([]);

  const other = await openTestDesk();
  await goTo(other, "06T09:00");
  await announceReports(other.gate);
  const roundAt = await subscribe(other, "daily_report");
  expect(await roundAt("06T09:01")).toEqual([]);
  expect(await roundAt("12T00:00")).toMatchObject([{ kind: "daily_report" }]);
});

test("a change of time zone does not bring a day back", async () => {
  const desk = await openTestDesk({ mandate: { timezone: "Europe/Berlin" } });
  const roundAt = await subscribe(desk, "daily_report");
  expect([await roundAt("05T23:00"), await roundAt("06T23:00")].flat()).toHaveLength(2);
  await changeMandate(desk, { timezone: "America/Los_Angeles" });
  expect([await roundAt("06T23:30"), await roundAt("07T08:00")].flat()).toEqual([]);
  expect(await roundAt("08T08:00")).toMatchObject([{ title: "The daily report for 2026-01-07" }]);
});
