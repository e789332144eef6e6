import { expect, onTestFinished, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { importHistory } from "@/lib/features/history/import/import-history";
import { startFakeServer } from "@/testing/fakes/fake-server";
import { buy, openTestDesk } from "@/testing/support/desk";
import { runOutbox } from "./outbox";
import { addWebhook } from "./webhooks";

async function setUp() {
  const receiver = await startFakeServer(() => ({ status: 200, body: null }));
  onTestFinished(receiver.close);
  const desk = await openTestDesk();
  await addWebhook(desk.gate, COMMAND_LINE, { name: "journal", format: "json", url: receiver.url, kinds: ["trade"] });
  const notices = () => runOutbox(desk.gate).then(() => receiver.requests.map(({ body }) => JSON.parse(body)));
  return { desk, notices };
}

function historyOf(trades) {
  const fills = Array.from({ length: trades * 2 }, (_, n) => ({
    ...{ id: `f${n}`, orderId: `o${n}`, at: new Date(Date.UTC(2025, 0, 1, n)).toISOString(), symbol: "ETH", qty: "1", fee: "0" },
    ...(n % 2 ? { side: "sell", price: String(100 + n) } : { side: "buy", price: "100" }),
  }));
  return { format: "hyperliquid", venue: "hyperliquid", currency: "USDC", fills, repeats: 0, skipped: {} };
}

test("a sync tells once of the trades that it closed, and a file of none", async () => {
  const { desk, notices } = await setUp();
  await importHistory(desk.gate, COMMAND_LINE, { history: historyOf(1) });
  for (const trades of [3, 3, 200]) await importHistory(desk.gate, COMMAND_LINE, { history: historyOf(trades), origin: "sync" });
  await notices();
  const [few, many, ...more] = await notices();
  expect(few).toMatchObject({ kind: "trade", title: "2 trades have closed", trades: [{ net: "5" }, { net: "3" }] });
  expect([many.title, many.trades.length, many.text.split("\n").at(-1)]).toEqual([
    "197 trades have closed",
    100,
    "And 189 more.",
  ]);
  expect(more).toEqual([]);
});

test("a trade that closes at the gate is told of, and its entry is not", async () => {
  const { desk, notices } = await setUp();
  await desk.propose(buy(2));
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "99", ask: "99" }]);
  await desk.propose({ type: "close", symbol: "ACME" });
  await desk.snapshot();
  expect(await notices()).toMatchObject([{ title: "A trade has closed", text: "ACME long: net -2 USD." }]);
});
