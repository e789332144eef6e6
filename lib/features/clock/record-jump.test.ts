// @module-tag slow
import { readdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { listUnwatched, notePass } from "@/db/background";
import { checkDatabase } from "@/db/checks/doctor";
import { readHead } from "@/db/log";
import { COMMAND_LINE } from "@/lib/core/actor";
import { DAY_MS, HOUR_MS, msOf } from "@/lib/core/time";
import { countAttempt } from "@/lib/features/access/throttle";
import { verifyDatabase } from "@/lib/features/audit/database/verify-database";
import { exportLines } from "@/lib/features/audit/export/export";
import { publishCheckpoints } from "@/lib/features/audit/publish/publish";
import { addTarget } from "@/lib/features/audit/publish/targets";
import { checkpointNow, listDays, sealDays, signInterim } from "@/lib/features/audit/signing/days";
import { openSigner } from "@/lib/features/audit/signing/signing-key";
import { stampBacklog } from "@/lib/features/audit/timestamps/backlog";
import { setTimestamping } from "@/lib/features/audit/timestamps/set-timestamping";
import { verifyExport } from "@/lib/features/audit/verify/verify-export";
import { whyNot } from "@/lib/features/decisions/counts/why-not";
import { listDecisions } from "@/lib/features/decisions/list/list-decisions";
import { readAttention } from "@/lib/features/overview/attention";
import { readOverview } from "@/lib/features/overview/overview";
import { startLocalAuthority } from "@/testing/fakes/fake-timestamp-authority";
import { temporaryPath } from "@/testing/support/database";
import { AGENT, buy, OPERATOR, openTestDesk, type TestDesk, type TestDeskOptions } from "@/testing/support/desk";
import { confirmClock } from "./confirm";
import { recordClockJump } from "./record-jump";
import { watchClock } from "./watch";

const MONTH_MS = 30 * DAY_MS;
const NO_TRADE = { type: "no_trade" } as const;

/** It starts on 5 January 2026 at 15:00. */
async function openMachine(options: TestDeskOptions = {}) {
  const desk = await openTestDesk(options);
  const { clock, db, store } = desk;
  const steady = { running: 0, sinceBoot: 0 };
  const signing = [store, openSigner({ dataDir: temporaryPath("."), databaseLocation: db.location }), clock] as const;
  return {
    desk,
    signing,
    jump: clock.advanceMs,
    wait(ms: number, { asleep = false } = {}) {
      clock.advanceMs(ms);
      steady.sinceBoot += ms;
      if (!asleep) steady.running += ms;
    },
    /** Gives the server's pass over its clock. */
    startServer(on: TestDesk = desk) {
      const watch = watchClock(clock, { runningMs: () => steady.running, sinceBootMs: () => steady.sinceBoot });
      on.store.logClock.unrecordedMs = watch.unrecordedMs;
      return () => recordClockJump(on.gate, watch);
    },
    headAt: async () => (await readHead(db)).at,
    warning: async () => (await readAttention(db, OPERATOR, {}, desk.gate.now())).clock,
  };
}

/** A server starts with its clock a month ahead, sends an order, and is started again with the clock right. */
async function afterAMonthAhead(options: TestDeskOptions = {}) {
  const machine = await openMachine(options);
  const { desk, signing, jump } = machine;
  jump(MONTH_MS);
  await sealDays(...signing);
  expect((await desk.propose(buy(1))).verdict).toBe("allowed");
  jump(-MONTH_MS);
  return { ...machine, pass: machine.startServer() };
}

test("a sleep and a small correction are no jumps", async () => {
  const { desk, jump, wait, startServer, headAt } = await openMachine();
  const pass = startServer();
  for (const step of [() => wait(3 * DAY_MS, { asleep: true }), () => jump(-60_000), () => jump(60_000), () => jump(60_000)]) {
    step();
    expect(await pass()).toBeUndefined();
  }
  await desk.propose(NO_TRADE);
  expect(await headAt()).toBe("2026-01-08T15:01:00.000Z");
});

test("no process dates the log by a jump forward, which two servers record once", async () => {
  const { desk, signing, jump, wait, startServer, headAt, warning } = await openMachine();
  const [second, command] = [await desk.openAnother(), await desk.openAnother()];
  const passes = [startServer(), startServer(second)];
  const passAll = async () => [await Promise.all(passes.map((pass) => pass())), await Promise.all(passes.map((pass) => pass()))];
  await notePass(desk.db, desk.gate.now());

  jump(MONTH_MS);
  await desk.propose(NO_TRADE);
  await passAll();
  await notePass(desk.db, desk.gate.now());
  wait(HOUR_MS);
  await command.propose(NO_TRADE);
  expect([await headAt(), await sealDays(...signing)]).toEqual(["2026-01-05T16:00:00.000Z", []]);
  expect(await warning()).toMatchObject({ title: "The server's clock jumped forward by 30 d" });

  jump(-MONTH_MS);
  await passAll();
  expect((await desk.events("clock.jumped")).map(({ body }) => [body.byMs, body.offsetMs])).toEqual([
    [MONTH_MS, MONTH_MS],
    [-MONTH_MS, 0],
  ]);
  expect(await listUnwatched(desk.db, desk.gate.now(), 10)).toEqual([]);
  wait(DAY_MS);
  expect(await sealDays(...signing)).toMatchObject([{ day: "2026-01-05" }]);
  expect(await headAt()).toBe("2026-01-06T16:00:00.000Z");
  expect(await verifyDatabase(desk.db)).toMatchObject({ verified: true });
});

test.each(["an operator confirms it", "a day has passed"])("the log follows a jump forward once %s", async (how) => {
  const { desk, jump, wait, startServer, headAt, warning } = await openMachine();
  const pass = startServer();
  jump(MONTH_MS);
  const jumpSeq = (await pass())?.seq ?? 0;
  expect(await headAt()).toBe("2026-01-05T15:00:00.000Z");
  if (how === "a day has passed") wait(DAY_MS);
  else {
    await expect(confirmClock(desk.gate, AGENT, { jumpSeq })).rejects.toMatchObject({ code: "forbidden" });
    await expect(confirmClock(desk.gate, OPERATOR, { jumpSeq: 1 })).rejects.toMatchObject({ code: "request_conflict" });
    await confirmClock(desk.gate, OPERATOR, { jumpSeq });
    expect(await warning()).toBeNull();
  }
  await desk.propose(NO_TRADE);
  expect(await headAt()).toBe(desk.gate.now());
});

test("the log of a virtual machine that is paused every night does not fall further and further behind", async () => {
  const { desk, jump, wait, startServer, headAt } = await openMachine();
  const pass = startServer();
  const hoursBehind = [];
  for (let day = 0; day < 5; day++) {
    jump(8 * HOUR_MS);
    await pass();
    wait(16 * HOUR_MS);
    await desk.propose(NO_TRADE);
    hoursBehind.push((desk.clock.nowMs() - msOf(await headAt())) / HOUR_MS);
  }
  expect(hoursBehind).toEqual([8, 16, 16, 16, 16]);
});

test("a log that is dated in the future is recorded once, across restarts", async () => {
  const { desk, pass, wait, startServer, warning } = await afterAMonthAhead();
  expect(await pass()).toMatchObject({ byMs: null, logAt: "2026-02-04T15:00:00.000Z" });
  wait(DAY_MS);
  expect([await pass(), await startServer(await desk.openAnother())()]).toEqual([undefined, undefined]);
  expect((await warning())?.advice).toContain("new events are dated 2026-02-04T15:00:00.000Z until then");
});

test("decisions are found under the clock's time while the log is dated in the future", async () => {
  const { desk, signing, pass, wait } = await afterAMonthAhead();
  const { db, gate } = desk;
  await pass();
  wait(DAY_MS);
  const ids = [(await desk.propose(buy(2))).id, (await desk.propose(NO_TRADE)).id];
  const period = { from: "2026-01-06T00:00:00.000Z", to: "2026-01-07T00:00:00.000Z" };

  const first = await listDecisions(db, OPERATOR, { ...period, limit: 1 });
  const rest = await listDecisions(db, OPERATOR, { ...period, cursor: first.nextCursor ?? undefined });
  expect([...rest.items, ...first.items].map(({ id }) => id)).toEqual(ids);
  const overview = await readOverview(db, OPERATOR, { range: "24h", page: 1 }, gate.now());
  expect([overview?.totals, overview?.points.length]).toEqual([{ allowed: 1, no_trade: 1 }, 24]);
  expect(await whyNot(db, OPERATOR, { range: "7d", page: 1, nowMs: desk.clock.nowMs() })).toMatchObject({ sampled: 2 });

  const lines = [];
  for await (const line of exportLines(db, await checkpointNow(...signing), period)) lines.push(line);
  expect(lines.filter(({ type }) => type === "decision.proposed").map(({ body }) => body.decisionId)).toEqual(ids);
  expect(await verifyExport(lines)).toMatchObject({ verified: true });
});

test("each real day is signed, published and timestamped while the log is dated in the future", async () => {
  const { desk, signing, pass, wait } = await afterAMonthAhead();
  const { db, store, clock, gate } = desk;
  const [tsa, folder] = [await startLocalAuthority(), temporaryPath("published")];
  onTestFinished(tsa.close);
  await setTimestamping(gate, COMMAND_LINE, { use: "own", url: tsa.url, certificates: tsa.certificates });
  await addTarget(store, clock, COMMAND_LINE, folder);
  await pass();
  async function liveThrough(ms: number): Promise<number[]> {
    await desk.propose(NO_TRADE);
    wait(ms);
    await sealDays(...signing);
    await signInterim(...signing);
    await publishCheckpoints(db, clock);
    await stampBacklog(store, clock);
    return [readdirSync(folder).length, tsa.requests.length];
  }
  const trust = { trustedAuthorities: [tsa.certificates] };
  async function expectStampedTo(seq?: number): Promise<void> {
    const stamped = { verified: true, notProved: expect.arrayContaining([expect.stringContaining(`events after ${seq} were`)]) };
    expect(await verifyExport(exportLines(db, await checkpointNow(...signing)), trust)).toMatchObject(stamped);
    expect(await verifyDatabase(db, trust)).toMatchObject(stamped);
  }

  const counts = [await liveThrough(0), await liveThrough(HOUR_MS), await liveThrough(DAY_MS), await liveThrough(DAY_MS)];
  expect(counts).toEqual([2, 2, 3, 4].map((count) => [count, count]));
  await expectStampedTo((await desk.events("interim.signed")).at(-1)?.body.checkpoint.seq);

  await liveThrough(MONTH_MS);
  const days = await listDays(db);
  expect(days.map(({ day }) => day)).toEqual(["2026-01-05", "2026-02-04"]);
  await expectStampedTo(days.at(-1)?.lastSeq);
  expect(await checkDatabase(db)).toMatchObject({ ok: true });
});

test("an order that was dated ahead counts as sent when the clock went back", async () => {
  const { desk, pass, wait } = await afterAMonthAhead({ mandate: { duplicateWindowSeconds: 30, maxEntriesPerWeek: 1 } });
  await pass();
  const codesAfter = async (ms: number) => {
    wait(ms);
    const { checks } = await desk.propose(buy(1));
    return checks.filter(({ passed }) => !passed).map(({ code }) => code);
  };
  expect(await codesAfter(29_000)).toEqual(["entry_frequency", "duplicate_order"]);
  expect(await codesAfter(1000)).toEqual(["entry_frequency"]);
  expect(await codesAfter(7 * DAY_MS - 30_000)).toEqual([]);
  // Its own date has come, and nobody has said which of the two clocks was right.
  expect(await codesAfter(24 * DAY_MS)).toEqual(["entry_frequency"]);
});

test("a later jump forward does not bring back an order that was dated ahead", async () => {
  const { desk, pass, jump, wait } = await afterAMonthAhead({ mandate: { maxEntriesPerWeek: 1 } });
  await pass();
  wait(8 * DAY_MS);
  jump(HOUR_MS);
  await pass();
  expect((await desk.propose(buy(1))).codes).toEqual([]);
});

test("an order that is dated after the operator confirms the clock does not count again when its date comes", async () => {
  const { desk, pass, wait } = await afterAMonthAhead({ mandate: { maxEntriesPerWeek: 1 } });
  await confirmClock(desk.gate, OPERATOR, { jumpSeq: (await pass())?.seq ?? 0 });
  wait(MONTH_MS + DAY_MS);
  expect((await desk.propose(buy(1))).verdict).toBe("allowed");
});

test("confirming a clock that was behind, and was corrected with the server off, frees no order of this week", async () => {
  const { desk, jump, wait, startServer } = await openMachine({ mandate: { maxEntriesPerWeek: 1 } });
  expect((await desk.propose(buy(1))).verdict).toBe("allowed");
  jump(-MONTH_MS);
  const jumpSeq = (await startServer()())?.seq ?? 0;
  jump(MONTH_MS);
  const pass = startServer();
  wait(HOUR_MS);
  await pass();
  await confirmClock(desk.gate, OPERATOR, { jumpSeq });
  expect((await desk.propose(buy(2))).codes).toEqual(["entry_frequency"]);
});

test("failed sign-ins from the future block for the usual five minutes", async () => {
  const { desk, jump, wait, startServer } = await openMachine();
  const attempt = () => countAttempt(desk.db, desk.clock, "operator@example.com", "127.0.0.1");
  jump(MONTH_MS);
  const pass = startServer();
  for (let count = 0; count < 10; count++) await attempt();
  jump(-MONTH_MS);
  await pass();
  await expect(attempt()).rejects.toThrow("Try again in 5 minutes");
  wait(300_000);
  await attempt();
});
