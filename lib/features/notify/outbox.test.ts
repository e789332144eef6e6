// @module-tag slow
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { newEvent } from "@/lib/core/events/events";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { FORMATS } from "./formats";
import { NOTICE_KIND_NAMES, type WebhookNotice } from "./notices";
import { runOutbox } from "./outbox";
import { addWebhook, listWebhooks, testWebhook } from "./webhooks";

async function setUp(statuses: number[] = []) {
  const received: WebhookNotice[] = [];
  const server = createServer(async (request, response) => {
    received.push((await json(request)) as WebhookNotice);
    response.writeHead(statuses.shift() ?? 200, { location: "/elsewhere" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const desk = await openTestDesk({ mandate: { approvalNotional: "500", maxDailyLoss: "100" } });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/secret-path`;
  await addWebhook(desk.gate, COMMAND_LINE, { name: "desk", format: "json", url, kinds: NOTICE_KIND_NAMES });
  return { desk, received, list: () => listWebhooks(desk.db, COMMAND_LINE, {}) };
}

test("two servers send one notice of a hold, with a link to its card", async () => {
  const { desk, received } = await setUp();
  const other = await desk.openAnother();
  const { id } = await desk.propose(buy(10));
  await Promise.all([runOutbox(desk.gate), runOutbox(other.gate)]);
  expect(received).toMatchObject([{ kind: "hold", url: `http://127.0.0.1:4400/approvals/${id}` }]);
});

test("a redirect is not followed, and the notice is tried again after a wait", async () => {
  const { desk, received, list } = await setUp([307]);
  await desk.propose(buy(10));
  await runOutbox(desk.gate);
  await runOutbox(desk.gate);
  expect(received).toHaveLength(1);
  await runOutbox({ ...desk.gate, now: () => "2026-01-05T15:00:05.000Z" });
  expect((await list()).deliveries).toMatchObject([{ status: "delivered", attempts: 2 }]);
});

test("a jump of the clock is told of, though it belongs to no account", async () => {
  const { desk, received } = await setUp();
  await desk.store.append([newEvent("clock.jumped", desk.gate.now(), { byMs: -7_200_000, offsetMs: 0 })]);
  await runOutbox(desk.gate);
  expect(received).toMatchObject([{ kind: "clock", account: null, title: "The server's clock jumped back by 2 h" }]);
});

test("a ghost alerts nobody, and another break does", async () => {
  const { desk, received } = await setUp();
  await desk.gate.transact(ACCOUNT, (draft) => {
    draft.emit("break.recorded", { kind: "ghost_entry", symbol: "ACME", ours: null, theirs: "0" });
    draft.emit("break.recorded", { kind: "position_mismatch", symbol: "BOLT", ours: "1", theirs: "2" });
  });
  await runOutbox(desk.gate);
  expect(received.map(({ text }) => text)).toEqual(["BOLT: ours is 1, the venue's is 2."]);
});

test("unexplained cash, an overfill, a forced trade and a latch that opens each say what happened", async () => {
  const { desk, received } = await setUp();
  await desk.gate.transact(ACCOUNT, (draft) => {
    draft.emit("break.recorded", { kind: "cash_unexplained", symbol: "", ours: "10000", theirs: "9700", changeIds: [] });
    draft.emit("break.recorded", { kind: "overfill", symbol: "ACME", ours: "5", theirs: "7" });
    draft.emit("break.recorded", { kind: "liquidation", symbol: "ACME", ours: "7", theirs: "0" });
    draft.emit("limit.reopened", { code: "daily_loss" });
  });
  await runOutbox(desk.gate);
  expect(received.map(({ title, text }) => `${title}. ${text}`)).toEqual([
    "A loss limit is open again. Daily loss: the fall of cash that latched it was no loss, so this limit rejects no more entries.",
    "Cash fell with no explanation. Cash is 9700 where 10000 was expected. The fall counts as a loss unless it is marked as a transfer.",
    "An order filled beyond its quantity. ACME: the order was for 5, and 7 filled.",
    "The venue forced a trade. ACME: the position went from 7 to 0. Entries wait until an operator resumes the account.",
  ]);
  expect(received[0].kind).toBe("reopened");
});

test("a latched limit is told of once", async () => {
  const { desk, received } = await setUp();
  await desk.propose(buy(4));
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "50", ask: "50" }]);
  await desk.snapshot();
  await desk.snapshot();
  await runOutbox(desk.gate);
  expect(received).toMatchObject([{ kind: "latch", text: expect.stringContaining("200 against a limit of 100") }]);
});

test("an unknown order is told of once, however often it is looked up", async () => {
  const { desk, received } = await setUp();
  const lost = () => Promise.reject(new Error("connection reset"));
  desk.intercept(() => ({ submit: lost }));
  await desk.propose(buy(2));
  await desk.snapshot();
  await desk.snapshot();
  await runOutbox(desk.gate);
  expect(received.filter(({ kind }) => kind === "unknown_order")).toMatchObject([
    { text: "The venue has not confirmed the order to buy 2 ACME.", url: "http://127.0.0.1:4400/reconciliation?account=main" },
  ]);
});

test.each([
  ["flaps", ["ACME", "", "ACME", "", "ACME"], 60, 1],
  ["fails again after a steady half hour", ["ACME", "", "ACME"], 1800, 2],
  ["loses another symbol", ["ACME", "ACME BOLT"], 60, 2],
  ["recovers in part", ["ACME BOLT", "ACME"], 3600, 1],
  ["fails while the market is closed", ["closed"], 60, 0],
  ["is still failing when the market opens", ["closed", "ACME"], 60, 1],
])("notices of a feed that %s", async (_, changes, secondsApart, notices) => {
  const { desk, received } = await setUp();
  for (const change of changes) {
    const symbols = change.replace("closed", "ACME").split(" ").filter(Boolean);
    const problems = symbols.map((symbol) => ({ code: "quote_stale" as const, symbol }));
    const market = change === "closed" ? "closed" : "open";
    await desk.gate.transact(ACCOUNT, (draft) => draft.emit("feed.changed", { problems, market }));
    await runOutbox(desk.gate);
    desk.clock.advanceMs(secondsApart * 1000);
  }
  expect(received.map(({ kind }) => kind)).toEqual(Array(notices).fill("dead_feed"));
});

test("the log names who sent a test", async () => {
  const { desk, received, list } = await setUp();
  await testWebhook(desk.gate, COMMAND_LINE, String((await list()).webhooks[0]?.id));
  expect(received).toMatchObject([{ kind: "test" }]);
  expect(await desk.events("webhook.tested")).toMatchObject([{ body: { name: "desk", by: COMMAND_LINE.name } }]);
});

test("the URL is in neither the log nor the list, which only an admin reads", async () => {
  const { desk, list } = await setUp();
  expect(JSON.stringify([await desk.events(), await list()])).not.toContain("secret-path");
  await expect(listWebhooks(desk.db, OPERATOR, {})).rejects.toMatchObject({ code: "forbidden" });
});

test("a name becomes neither a mention nor markup", () => {
  const url = new URL("https://example.com/base/topic?auth=abc");
  const notice: WebhookNotice = {
    id: "1",
    kind: "hold",
    at: "",
    account: null,
    title: "Held",
    text: "<!here> [a](b)",
    url: url.href,
  };
  expect(JSON.stringify(FORMATS.slack.request(url, notice).body)).toContain("&lt;!here&gt;");
  expect(FORMATS.discord.request(url, notice).body).toMatchObject({
    allowed_mentions: { parse: [] },
    embeds: [{ description: "\\<!here\\> \\[a\\]\\(b\\)" }],
  });
  const ntfy = FORMATS.ntfy.request(url, notice);
  expect([ntfy.url.href, ntfy.body.topic, ntfy.body.message]).toEqual([
    "https://example.com/base?auth=abc",
    "topic",
    notice.text,
  ]);
});
