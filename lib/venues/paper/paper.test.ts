import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openDatabase } from "@/db/open";
import { DAY_MS, virtualClock } from "@/lib/core/time";
import { createPaperExchange } from ".";

const START = "2026-03-02T15:00:00.000Z";
const { signal } = new AbortController();
const unanswered = (clientOrderId) => ({ clientOrderId, venueOrderId: null });

async function connect(location = ":memory:") {
  const db = await openDatabase(location);
  onTestFinished(() => db.close());
  const clock = virtualClock(Date.parse(START));
  const paper = createPaperExchange(db, clock);
  const venue = paper.venueFor("A");
  const read = (request = {}) => venue.read({ symbols: ["X"], cursor: null, orders: [], ...request }, signal);
  return {
    db,
    clock,
    paper,
    venue,
    read,
    submit: (clientOrderId, terms = {}) =>
      venue.submit({ clientOrderId, symbol: "X", side: "buy", qty: "10", reduceOnly: false, ...terms }, signal),
    quote: (price) => paper.setQuote({ symbol: "X", bid: price, ask: price }),
    order: async (id) => (await read({ orders: [unanswered(id)] })).lookups[id],
    legs: async () => (await read()).book.legs.map((leg) => `${leg.kind} ${leg.qty} at ${leg.price}`),
    ledger: () => paper.ledger("A"),
  };
}

async function open(terms = {}, location = ":memory:") {
  const exchange = await connect(location);
  await exchange.paper.setQuote({ symbol: "X", bid: 99, ask: 101 });
  await exchange.paper.openAccount({ id: "A", cash: 10_000, ...terms });
  return exchange;
}

describe("orders", () => {
  it("buys at the ask and sells at the bid, less the fee", async () => {
    const { submit, ledger, read } = await open({ feeBps: 10 });
    await submit("buy");
    await submit("sell", { side: "sell", qty: "4" });
    expect(await ledger()).toEqual({ orders: 2, open: 0, cash: "9384.594", positions: { X: "6" } });
    expect((await read()).portfolio.costs).toEqual({ X: "101" });
  });

  it("fills resting limits in every account when the quote reaches them", async () => {
    const { paper, submit, quote, ledger } = await open();
    await paper.openAccount({ id: "B", cash: 1000 });
    await submit("a", { limitPrice: "95" });
    await paper
      .venueFor("B")
      .submit({ clientOrderId: "b", symbol: "X", side: "buy", qty: "1", limitPrice: "96", reduceOnly: false }, signal);
    await quote(96.01);
    expect((await paper.ledger("B")).open).toBe(1);
    await quote(94);
    expect([(await ledger()).cash, (await paper.ledger("B")).cash]).toEqual(["9060", "906"]);
  });

  it.each([
    [
      "the market is closed",
      (paper) => paper.control("A", { market: "closed" }),
      (paper) => paper.control("A", { market: "open" }),
    ],
    [
      "the symbol is halted",
      (paper) => paper.setQuote({ symbol: "X", halted: true }),
      (paper) => paper.setQuote({ symbol: "X", halted: false }),
    ],
    [
      "the quote is crossed",
      (paper) => paper.setQuote({ symbol: "X", bid: 102 }),
      (paper) => paper.setQuote({ symbol: "X", bid: 99 }),
    ],
    ["the bid is zero", (paper) => paper.setQuote({ symbol: "X", bid: 0 }), (paper) => paper.setQuote({ symbol: "X", bid: 99 })],
  ])("rests an order while %s", async (_state, shut, reopen) => {
    const { paper, submit, order } = await open();
    await shut(paper);
    expect((await submit("a")).order.status).toBe("working");
    await reopen(paper);
    expect((await order("a")).status).toBe("filled");
  });

  it("cancels an ioc order that cannot fill, and expires a day order at midnight", async () => {
    const { submit, order, clock, quote, ledger } = await open();
    expect((await submit("ioc", { limitPrice: "90", timeInForce: "ioc" })).order.status).toBe("cancelled");
    await submit("day", { limitPrice: "90", timeInForce: "day" });
    clock.advanceMs(DAY_MS);
    expect((await order("day")).status).toBe("expired");
    await quote(80);
    expect(await ledger()).toMatchObject({ orders: 2, open: 0, cash: "10000" });
  });

  it("answers a duplicate id with unknown, and counts no refusal", async () => {
    const { submit, ledger } = await open();
    await submit("a");
    expect((await submit("a")).outcome).toBe("unknown");
    expect((await submit("b", { symbol: "Y" })).outcome).toBe("refused");
    expect((await ledger()).orders).toBe(1);
  });

  it("shrinks a reduce-only order with its position", async () => {
    const { submit, quote, order } = await open({ positions: { X: 10 } });
    await submit("rests", { side: "sell", limitPrice: "110", reduceOnly: true });
    await submit("part", { side: "sell", qty: "4", reduceOnly: true });
    await quote(110);
    expect(await order("rests")).toMatchObject({ status: "filled", qty: "6", filledQty: "6" });
    expect((await submit("nothing", { side: "sell", reduceOnly: true })).order).toMatchObject({
      status: "cancelled",
      filledQty: "0",
    });
  });
});

describe("protective legs", () => {
  it("cover what has filled, outlive the entry's cancel and end together", async () => {
    const { paper, venue, submit, legs, quote, ledger } = await open();
    await paper.control("A", { fills: "manual" });
    await submit("a", { stopLoss: "95", takeProfit: "110" });
    await paper.fill("A", { clientOrderId: "a", qty: "4", price: "100" });
    await venue.cancel(unanswered("a"), signal);
    expect(await legs()).toEqual(["stopLoss 4 at 95", "takeProfit 4 at 110"]);
    await quote(94);
    expect(await legs()).toEqual([]);
    expect(await ledger()).toEqual({ orders: 1, open: 0, cash: "9976", positions: {} });
  });

  it("moves every stop and covers the rest, however often it is asked", async () => {
    const { venue, submit, legs } = await open({ positions: { X: 5 } });
    await submit("a", { stopLoss: "95", takeProfit: "110" });
    await venue.instruct({ kind: "cancel_leg", clientOrderId: "a", symbol: "X", leg: "takeProfit" }, signal);
    for (let repeat = 0; repeat < 2; repeat++)
      await venue.instruct({ kind: "set_stop", clientOrderId: "s", symbol: "X", stopLoss: "97" }, signal);
    expect(await legs()).toEqual(["stopLoss 10 at 97", "stopLoss 5 at 97"]);
  });

  it("stops a short at the ask, after a split has rescaled it", async () => {
    const { paper, submit, legs, quote, ledger } = await open();
    await submit("a", { side: "sell", stopLoss: "104" });
    await paper.split("X", "4");
    expect(await legs()).toEqual(["stopLoss 40 at 26"]);
    await quote(26);
    expect(await ledger()).toEqual({ orders: 1, open: 0, cash: "9950", positions: {} });
  });
});

describe("reads", () => {
  it("hides an unanswered order and its effects while lookups are down", async () => {
    const { paper, submit, read } = await open();
    await paper.control("A", { submit: "timeout_accepted", lookup: "down" });
    expect((await submit("a", { stopLoss: "90" })).outcome).toBe("unknown");
    await paper.fill("A", { symbol: "X", side: "buy", qty: "1", price: "100" });
    const hidden = await read({ orders: [unanswered("a")] });
    expect(hidden.portfolio).toMatchObject({ cash: "9900", positions: { X: "1" } });
    expect([hidden.lookups, hidden.book.legs, hidden.activity.items.map((item) => item.qty)]).toEqual([{}, [], ["1"]]);

    await paper.control("A", { lookup: "ok" });
    const shown = await read({ cursor: hidden.activity.cursor });
    expect(shown.activity.items.map((item) => item.qty)).toEqual(["10", "1"]);
    await paper.control("A", { lookup: "down" });
    expect((await read({ cursor: shown.activity.cursor })).portfolio.positions).toEqual({ X: "11" });
  });

  it("shows a lost order once a fill makes it turn up, and redelivers that fill without booking it", async () => {
    const { paper, submit, order, read, ledger } = await open();
    await paper.control("A", { submit: "timeout_lost" });
    await submit("a");
    expect(await order("a")).toBe("not_found");
    const fill = { clientOrderId: "a", id: "f1", qty: "3", price: "100" };
    await paper.fill("A", fill);
    const { cursor } = (await read()).activity;
    await paper.fill("A", fill);
    expect((await read({ cursor })).activity.items).toMatchObject([{ id: "f1" }]);
    expect(await ledger()).toEqual({ orders: 1, open: 1, cash: "9700", positions: { X: "3" } });
  });

  it("keeps a quote fresh unless it is frozen or a feed's", async () => {
    const { paper, clock, read } = await open();
    await paper.setQuote({ symbol: "F", bid: 1, ask: 1, frozen: true });
    await paper.setQuote({ symbol: "G", bid: 1, ask: 1, ages: true });
    clock.advanceMs(60_000);
    await paper.setQuote({ symbol: "F", bid: 2, ask: 2 });
    const { quotes, instruments } = await read({ symbols: ["X", "F", "G", "NEVER"] });
    expect([quotes.X.observedAt, quotes.F.observedAt, quotes.G.observedAt]).toEqual(["2026-03-02T15:01:00.000Z", START, START]);
    expect(Object.keys(instruments).sort()).toEqual(["F", "G", "X"]);
  });
});

it("loses and doubles nothing when two connections share the books", async () => {
  const folder = mkdtempSync(join(tmpdir(), "paper-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const first = await open({}, join(folder, "books.db"));
  const second = await connect(join(folder, "books.db"));
  const sends = Array.from({ length: 20 }, (_, n) => [
    first.submit(`own-${n}`, { qty: "1" }),
    second.submit(`shared-${n}`, { qty: "1" }),
    first.submit(`shared-${n}`, { qty: "1" }),
  ]);
  await Promise.all(sends.flat());
  expect(await second.ledger()).toEqual({ orders: 40, open: 0, cash: "5960", positions: { X: "40" } });
});
