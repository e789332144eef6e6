import { expect, onTestFinished, test, vi } from "vitest";
import { openDatabase } from "@/db/open";
import { refusal } from "@/lib/core/errors";
import { virtualClock } from "@/lib/core/time";
import { createPaperExchange } from ".";

const ACCOUNTS = ["A", "B", "C"];

async function open() {
  const db = await openDatabase(":memory:");
  onTestFinished(() => db.close());
  const [paper, other] = [createPaperExchange(db, virtualClock(0)), createPaperExchange(db, virtualClock(0))];
  await paper.setQuote({ symbol: "X", bid: 10, ask: 10 });
  for (const id of ACCOUNTS) await paper.openAccount({ id, cash: 100 });
  const buy = (id: string, clientOrderId = "first", signal = new AbortController().signal, exchange = paper) =>
    exchange.venueFor(id).submit({ clientOrderId, symbol: "X", side: "buy", qty: "1", reduceOnly: false }, signal);
  const cash = () => Promise.all(ACCOUNTS.map(async (id) => (await paper.ledger(id)).cash));
  return { db, paper, other, buy, cash, commit: vi.spyOn(db, "commit") };
}

test("orders of different accounts share one commit", async () => {
  const { buy, cash, commit } = await open();
  await Promise.all(ACCOUNTS.map((id) => buy(id)));
  expect(commit).toHaveBeenCalledTimes(1);
  expect(await cash()).toEqual(["90", "90", "90"]);
});

test("each order sees its account's earlier orders, and the quotes set before it", async () => {
  const { paper, buy, cash } = await open();
  await Promise.all([buy("A"), buy("A", "second"), paper.setQuote({ symbol: "X", bid: 30, ask: 30 }), buy("B")]);
  expect(await cash()).toEqual(["80", "70", "100"]);
});

test("a call that fails takes no other with it", async () => {
  const { buy, cash } = await open();
  const results = await Promise.allSettled([buy("A"), buy("B", "first", AbortSignal.abort()), buy("C")]);
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(await cash()).toEqual(["90", "100", "90"]);
});

test("a change whose SQL fails takes no other with it", async () => {
  const { db, buy, cash } = await open();
  const sql =
    "CREATE TRIGGER broken BEFORE INSERT ON paper_orders WHEN new.account = 'B' BEGIN SELECT RAISE(ABORT, 'Broken.'); END";
  await db.commit([{ sql, args: [] }]);
  const results = await Promise.allSettled(ACCOUNTS.map((id) => buy(id)));
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(await cash()).toEqual(["90", "100", "90"]);
});

test("a commit that fails acknowledges none of its orders", async () => {
  const { buy, cash, commit } = await open();
  commit.mockRejectedValueOnce(refusal("storage_unavailable", "The disk is full."));
  const results = await Promise.allSettled([buy("A"), buy("B")]);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  expect(await cash()).toEqual(["100", "100", "100"]);
});

test("a group that another process overtakes is computed again", async () => {
  const { other, buy, cash } = await open();
  await Promise.all([buy("A", "theirs", undefined, other), buy("A"), buy("B")]);
  expect(await cash()).toEqual(["80", "90", "100"]);
});
