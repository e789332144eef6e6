// @module-tag slow
import { expect, onTestFinished, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { EventBodies } from "@/lib/core/events/events";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { rememberTrade } from "@/lib/features/memory/outcomes/remember-trade";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { answerHold } from "@/lib/gate/decide/approve";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { startFakeServer } from "@/testing/fakes/fake-server";
import { ACCOUNT, buy, openTestDesk } from "@/testing/support/desk";
import { EVENTS_PER_NOTICE } from "./lanes";
import { NOTICE_KIND_NAMES, type WebhookNotice } from "./notices";
import { runOutbox } from "./outbox";
import { storeDeliveries } from "./store";
import { addWebhook } from "./webhooks";

async function setUp(answerMs = 0) {
  const mandate = { symbols: ["ACME"], approvalNotional: "500" };
  const desk = await openTestDesk({ mandate });
  await openAccount(desk, COMMAND_LINE, { venue: "paper", id: "quiet", cash: "10000", mandate: mandateSchema.parse(mandate) });
  const receiver = await startFakeServer(() => {
    desk.clock.advanceMs(answerMs);
    return { status: 200, body: null };
  });
  onTestFinished(receiver.close);
  const webhook = { name: "desk", format: "json" as const, url: receiver.url, kinds: NOTICE_KIND_NAMES };
  const webhookId = await addWebhook(desk.gate, COMMAND_LINE, webhook);
  const received = (): WebhookNotice[] =>
    receiver.requests.splice(0).flatMap(({ body, status }) => (status === 200 ? JSON.parse(body) : []));
  let requests = 0;
  return {
    ...{ desk, receiver, webhookId, received },
    pass: () => runOutbox(desk.gate).then(received),
    async hold(account: string) {
      const snapshotId = (await takeSnapshot(desk.gate, COMMAND_LINE, { account })).id;
      const proposal = proposalSchema.parse({ account, snapshotId, requestId: `r${++requests}`, action: buy(10) });
      return propose(desk.gate, COMMAND_LINE, proposal);
    },
    breaks: (account: string, count: number, kind: EventBodies["break.recorded"]["kind"] = "position_mismatch") =>
      desk.gate.transact(account, (draft) => {
        for (let n = 0; n < count; n++) draft.emit("break.recorded", { kind, symbol: "ACME", ours: `${n}`, theirs: "0" });
      }),
    latch: (account: string) =>
      desk.gate.transact(account, (draft) =>
        draft.emit("limit.latched", { code: "drawdown", loss: "9", limit: "5", until: null }),
      ),
  };
}

const brief = (notices: WebhookNotice[]) => notices.map(({ account, kind, count = 1 }) => `${account} ${kind} ${count}`);

test("a burst of holds is one notice of those that still wait, and another account's hold comes in the same pass", async () => {
  const { desk, hold, pass } = await setUp();
  const declined = await hold(ACCOUNT);
  await answerHold(desk.gate, COMMAND_LINE, declined.id, { fingerprint: declined.hold?.fingerprint ?? "", approve: false });
  for (let n = 0; n < 40; n++) await hold(ACCOUNT);
  const { id } = await hold("quiet");

  const [burst, other, ...more] = await pass();

  expect(burst).toMatchObject({
    kind: "hold",
    title: "40 orders need approval",
    url: "http://127.0.0.1:4400/approvals?account=main",
  });
  expect(burst?.text.split("\n").slice(-2)).toEqual([expect.stringContaining("asks to buy 10 ACME"), "And 32 more."]);
  expect(other).toMatchObject({
    account: "quiet",
    title: "An order needs approval",
    url: `http://127.0.0.1:4400/approvals/${id}`,
  });
  expect(more).toEqual([]);
});

test("holds that are opened and withdrawn send nothing, and spend no allowance", async () => {
  const { desk, hold, pass } = await setUp();
  for (let n = 1; n <= 6; n++) {
    const { requestId } = await hold(ACCOUNT);
    await propose(
      desk.gate,
      COMMAND_LINE,
      proposalSchema.parse({ account: ACCOUNT, requestId: `c${n}`, action: { type: "cancel", requestId } }),
    );
    expect(await pass()).toEqual([]);
  }
  await hold(ACCOUNT);
  expect(brief(await pass())).toEqual(["main hold 1"]);
});

test("an endless stream sends five notices and then one a minute, and every event is counted once", async () => {
  const { desk, breaks, pass } = await setUp();
  const notices = [];
  for (let seconds = 0; seconds <= 180; seconds += 2) {
    await breaks(ACCOUNT, 1);
    notices.push(...(await pass()));
    desk.clock.advanceMs(2000);
  }
  expect(notices.map(({ count = 1 }) => count)).toEqual([1, 1, 1, 1, 1, 26, 30, 30]);
});

test("a latch and a halt go first, and a long backlog in the log delays no other account", async () => {
  const { desk, breaks, latch, pass } = await setUp();
  await breaks(ACCOUNT, 4 * EVENTS_PER_NOTICE + 100);
  await breaks("quiet", 1);
  await latch(ACCOUNT);
  await desk.gate.transact("quiet", (draft) => draft.emit("halt.set", { level: "full", by: "operator-1" }));

  expect(brief(await pass())).toEqual(["main latch 1", "quiet halt 1", "main break 5000", "quiet break 1"]);
  for (const count of [5000, 5000, 5000, 100]) expect(brief(await pass())).toEqual([`main break ${count}`]);
  expect(await pass()).toEqual([]);
}, 60_000);

test("at a slow receiver, accounts take turns with a backlog in the outbox, and a new latch is next", async () => {
  const { desk, webhookId, breaks, latch, pass } = await setUp(4000);
  const notice = JSON.stringify({ kind: "hold", account: ACCOUNT });
  const row = { notice, status: "waiting" as const, attempts: 0, dueAt: "2026-01-01T00:00:00.000Z" };
  await desk.db.commit(storeDeliveries(webhookId, Array(2000).fill(row)));
  await breaks("quiet", 2);
  const notices = [...(await pass()), ...(await pass())];
  await latch("quiet");
  for (let n = 0; n < 3; n++) notices.push(...(await pass()));
  expect(brief(notices)).toEqual(["main hold 1", "quiet break 1", "quiet latch 1", "main hold 1", "quiet break 1"]);
});

test("a rare break is named in the notice that sums up many", async () => {
  const { breaks, pass } = await setUp();
  await breaks(ACCOUNT, 1, "unprotected");
  await breaks(ACCOUNT, 30);
  expect(await pass()).toMatchObject([
    { title: "31 breaks were recorded", text: expect.stringContaining("A position has no stop.") },
  ]);
});

test("a JSON receiver gets every trade of a burst once, from two servers and through a failure", async () => {
  const { desk, receiver, received } = await setUp();
  const other = await desk.openAnother();
  const ids = Array.from({ length: 230 }, (_, n) => `t${n}`);
  for (const id of ids) {
    await rememberTrade(desk.gate, COMMAND_LINE, {
      account: ACCOUNT,
      trade: { id, symbol: "ACME", direction: "long", net: "1" },
    });
  }
  receiver.fail({ times: 1, answer: { status: 429, body: null } });
  for (let n = 0; n < 5; n++) {
    await Promise.all([runOutbox(desk.gate), runOutbox(other.gate)]);
    desk.clock.advanceMs(5000);
  }
  const notices = received();
  expect(notices).toHaveLength(3);
  expect(notices.flatMap(({ trades = [] }) => trades.map(({ id }) => id)).sort()).toEqual(ids.sort());
}, 30_000);

test("a spent allowance does not outlast a clock that goes back", async () => {
  const { desk, breaks, pass } = await setUp();
  await breaks(ACCOUNT, 9);
  await pass();
  desk.clock.setMs(desk.clock.nowMs() - 86_400_000);
  await breaks(ACCOUNT, 1);
  expect(brief(await pass())).toEqual(["main break 1"]);
});
