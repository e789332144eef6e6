import { expect, onTestFinished, test } from "vitest";
import { findEvents } from "@/db/log";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { iso, virtualClock } from "@/lib/core/time";
import { listCashMoves, readReconciliation } from "@/lib/features/accounts/queries";
import { openDesk } from "@/lib/features/desk";
import { feedVenue } from "@/lib/venues/feed";
import { pushSchema } from "@/lib/venues/feed/protocol";
import { createRelay, inLockstep } from "@/testing/fakes/feed-relay";
import { temporaryPath } from "@/testing/support/database";
import { AGENT, ACCOUNT as account, buy, OPERATOR } from "@/testing/support/desk";
import { propose } from "../decide/propose";
import { findDecision, presentDecision } from "../decide/read-decision";
import { takeSnapshot } from "../decide/take-snapshot";
import { halt, resume } from "../operate/halt";
import { markTransfer } from "../operate/mark-transfer";
import { syncAccount } from "../reconcile/sync";
import { collectFeed, pushFeed, storePush } from "./feed-venue";
import { openAccount } from "./open-account";

const FEED = { name: "feed-1", role: "feed", accounts: [account] };
const NOTHING = { orders: [], cancels: [], instructions: [], lookups: [] };
const world = (cash = 1000, qty = 0) => ({
  market: { open: true },
  quotes: [{ symbol: "ACME", bid: 10, ask: 10 }],
  portfolio: { cash, positions: [{ symbol: "ACME", qty }] },
  book: { orders: [], legs: [] },
});

async function openFeed({ evidence, first = world(), venues } = {}) {
  const clock = virtualClock(Date.UTC(2026, 0, 5, 15));
  const location = temporaryPath();
  const connect = async () => {
    const desk = await openDesk({ location, clock, venues, publicUrl: () => "http://127.0.0.1:4400" });
    onTestFinished(() => desk.close());
    return desk;
  };
  const desk = await connect();
  const { gate } = desk;
  const mandate = mandateSchema.parse({ symbols: ["ACME"], maxOrderNotional: 500 });
  await openAccount(desk, COMMAND_LINE, { venue: "feed", id: account, mandate, evidence });
  const feed = {
    ...desk,
    clock,
    connect,
    push: async (body) => pushFeed(gate, FEED, parseInput(pushSchema, { account, ...body })),
    collect: () => collectFeed(gate, FEED, { account }),
    snapshot: () => takeSnapshot(gate, AGENT, { account }),
    propose: async (requestId, action) =>
      propose(gate, AGENT, proposalSchema.parse({ account, requestId, action, snapshotId: (await feed.snapshot()).id })),
    async orderOf({ id }) {
      await syncAccount(gate, account);
      return (await presentDecision(gate, await findDecision(gate, AGENT, id))).order;
    },
    fill: (id, clientOrderId, qty) => ({
      id,
      at: iso(clock.nowMs()),
      symbol: "ACME",
      side: "buy",
      qty,
      price: 10,
      clientOrderId,
    }),
  };
  if (first) await feed.push(first);
  return feed;
}

test("the gate abstains before the first push, and again once the feed stops", async () => {
  const feed = await openFeed({ first: null });
  expect((await feed.propose("early", buy(1))).verdict).toBe("abstained");
  await feed.push(world());
  expect(await feed.snapshot()).toMatchObject({ status: "ready", cash: "1000" });
  feed.clock.advanceMs(121_000);
  expect((await feed.propose("late", buy(1))).codes.toSorted()).toEqual(["portfolio_stale", "quote_stale"]);
  expect(await feed.collect()).toEqual(NOTHING);
});

test("an allowed order reserves its capital, is collected, and settles once however often its fill is pushed", async () => {
  const feed = await openFeed();
  await feed.propose("too-big", buy(51));
  const decision = await feed.propose("r1", buy(5));
  expect((await feed.snapshot()).available).toBe("950");
  const { orders } = await feed.collect();
  expect(orders).toMatchObject([{ symbol: "ACME", side: "buy", qty: "5", reduceOnly: false }]);
  const [{ clientOrderId }] = orders;
  const done = { ...world(950, 5), fills: [feed.fill("f1", clientOrderId, 5)], orders: [{ clientOrderId, status: "filled" }] };
  expect(await feed.push(done)).toEqual({ newActivity: 1, ignored: [] });
  expect(await feed.push(done)).toEqual({ newActivity: 0, ignored: [] });
  expect(await feed.propose("r1", buy(5))).toMatchObject({
    id: decision.id,
    order: { status: "filled", filledQty: "5" },
    settled: { cash: "950", positions: { ACME: "5" } },
  });
  expect(await feed.collect()).toEqual(NOTHING);
});

test("collectors racing on two connections get an order once between them", async () => {
  const feed = await openFeed();
  const other = await feed.connect();
  await feed.propose("r1", buy(5));
  const all = await Promise.all([feed, other, feed, other].map(({ gate }) => collectFeed(gate, FEED, { account })));
  expect(all.flatMap(({ orders }) => orders)).toHaveLength(1);
});

test("an uncollected order expires and frees its capital", async () => {
  const feed = await openFeed();
  const decision = await feed.propose("r1", buy(5));
  feed.clock.advanceMs(30_000);
  expect((await feed.collect()).orders).toEqual([]);
  expect((await feed.orderOf(decision)).status).toBe("expired");
  expect((await feed.snapshot()).available).toBe("1000");
});

test.each(["pause", "full"])("a %s halt withdraws an uncollected entry for good, and lets a close out", async (level) => {
  const feed = await openFeed({ first: world(1000, 3) });
  const entry = await feed.propose("r1", buy(5));
  await feed.propose("r2", { type: "close", symbol: "ACME" });
  await halt(feed.gate, OPERATOR, { account, level });
  await resume(feed.gate, OPERATOR, { account });
  expect((await feed.collect()).orders).toMatchObject([{ side: "sell", qty: "3", reduceOnly: true }]);
  expect((await feed.orderOf(entry)).status).toBe("cancelled");
});

test("an entry that was judged under an earlier mandate is not handed out", async () => {
  const feed = await openFeed();
  await feed.propose("r1", buy(5));
  feed.clock.advanceMs(1000);
  const tighter = mandateSchema.parse({ symbols: ["ACME"], maxOrderNotional: 10 });
  await feed.gate.transact(account, (draft) => draft.emitMandate(tighter, "operator-1"));
  expect((await feed.collect()).orders).toEqual([]);
});

test("a halt whose process died before withdrawing still keeps the entry in", async () => {
  const feed = await openFeed();
  await feed.propose("r1", buy(5));
  await feed.gate.transact(account, (draft) => draft.emit("halt.set", { level: "pause", by: "operator-1" }));
  expect((await feed.collect()).orders).toEqual([]);
});

test("a collected order is cancelled only on the feed's word, and an older report does not reopen it", async () => {
  const feed = await openFeed();
  const decision = await feed.propose("r1", buy(5));
  const [{ clientOrderId }] = (await feed.collect()).orders;
  await feed.push({ orders: [{ clientOrderId, status: "working", venueOrderId: "b-7" }] });
  await halt(feed.gate, OPERATOR, { account, level: "full" });
  await feed.gate.idle();
  for (const _ of [1, 2]) expect((await feed.collect()).cancels).toEqual([{ clientOrderId, venueOrderId: "b-7" }]);
  expect((await feed.orderOf(decision)).status).toBe("working");
  await feed.push({ orders: ["cancelled", "working"].map((status) => ({ clientOrderId, status })) });
  expect((await feed.orderOf(decision)).status).toBe("cancelled");
});

test.each([true, false])(
  "a lost collection is in doubt until not_found has had its grace (silence first: %s)",
  async (silent) => {
    const feed = await openFeed();
    const decision = await feed.propose("r1", buy(5));
    const [{ clientOrderId }] = (await feed.collect()).orders;
    if (silent) {
      feed.clock.advanceMs(15_000);
      expect((await feed.orderOf(decision)).status).toBe("unknown");
      expect((await feed.propose("r2", buy(1))).codes).toEqual(["order_unresolved"]);
    }
    expect(await feed.collect()).toEqual({ ...NOTHING, lookups: [{ clientOrderId, venueOrderId: null }] });
    await feed.push({ orders: [{ clientOrderId, status: "not_found" }] });
    expect((await feed.orderOf(decision)).status).toBe("unknown");
    feed.clock.advanceMs(30_000);
    expect((await feed.orderOf(decision)).status).toBe("not_placed");
    await feed.propose("r1", buy(5));
    expect((await feed.collect()).orders).toMatchObject([{ clientOrderId }]);
  },
);

test("a stop is asked for until the feed answers", async () => {
  const feed = await openFeed({ first: world(1000, 3) });
  await feed.propose("r1", { type: "set_stop", symbol: "ACME", stopLoss: 9 });
  const { instructions } = await feed.collect();
  expect(instructions).toMatchObject([{ kind: "set_stop", symbol: "ACME", stopLoss: "9" }]);
  expect((await feed.collect()).instructions).toEqual(instructions);
  await feed.push({ answers: [{ id: instructions[0].id, accepted: true }] });
  expect(await feed.collect()).toEqual(NOTHING);
  expect((await feed.gate.load(account)).instructions).toEqual({});
});

test("in shadow every proposal is judged, nothing waits, and the user's own fills are followed", async () => {
  const feed = await openFeed({ evidence: "shadow", first: world(1000, 3) });
  expect((await feed.propose("r1", buy(5))).verdict).toBe("allowed");
  expect(await feed.propose("r2", buy(60))).toMatchObject({
    codes: ["order_notional"],
    message: expect.stringContaining("blocked nothing"),
  });
  await feed.propose("r3", { type: "set_stop", symbol: "ACME", stopLoss: 9 });
  expect(await feed.collect()).toEqual(NOTHING);
  await feed.push({ ...world(400, 63), fills: [feed.fill("f1", null, 60)] });
  expect(await feed.snapshot()).toMatchObject({ status: "ready", available: "400", positions: { ACME: "63" } });
});

test("a position that no fill explains withholds entries", async () => {
  const feed = await openFeed();
  await feed.push(world(1000, 7));
  expect((await feed.propose("r1", buy(1))).codes).toEqual(["portfolio_unreconciled"]);
});

test("late and stray items are named and left out, and a bad push stores nothing", async () => {
  const feed = await openFeed();
  const at = (seconds) => iso(feed.clock.nowMs() + seconds * 1000);
  const { ignored } = await feed.push({
    ...world(),
    quotes: [{ symbol: "ACME", bid: 1, ask: 1, observedAt: at(-1) }],
    portfolio: { cash: 1, positions: [], observedAt: at(-1) },
    orders: [{ clientOrderId: "stray", status: "filled" }],
  });
  expect(ignored.map((line) => line.split(":")[0])).toEqual(["quotes.0", "portfolio, book", "orders.0"]);
  const ahead = { ...world(2), fills: [{ ...feed.fill("f1", null, 1), at: at(60) }] };
  await expect(feed.push(ahead)).rejects.toThrow(/^fills\.0\.at: .* future/);
  await expect(feed.push({ portfolio: world(3).portfolio })).rejects.toThrow("book: must come with the portfolio");
  expect(await feed.snapshot()).toMatchObject({ cash: "1000", capacity: { ACME: { buy: "50" } } });
});

test("only a feed key for the account may push or collect", async () => {
  const { gate } = await openFeed();
  for (const actor of [AGENT, OPERATOR, { ...FEED, accounts: ["other"] }]) {
    await expect(collectFeed(gate, actor, { account })).rejects.toMatchObject({ code: "forbidden" });
    await expect(pushFeed(gate, actor, pushSchema.parse({ account }))).rejects.toMatchObject({ code: "forbidden" });
  }
});

test("the paper venue, relayed through the protocol, takes a bracket and recovers a timeout", async () => {
  let venue = null;
  const feed = await openFeed({ first: null, venues: () => venue });
  await feed.paper.setQuote({ symbol: "ACME", bid: "10", ask: "10" });
  await feed.paper.openAccount({ id: account, cash: 1000 });
  const push = (body) => storePush(feed.gate, FEED, pushSchema.parse({ account, ...body }));
  venue = inLockstep(feedVenue(feed, account), createRelay(feed.paper.venueFor(account), { push, collect: feed.collect }));
  expect((await feed.propose("r1", { ...buy(5), stopLoss: 9 })).settled).toMatchObject({ cash: "950" });
  await feed.paper.control(account, { submit: "timeout_accepted" });
  expect((await feed.orderOf(await feed.propose("r2", buy(2)))).status).toBe("filled");
  await feed.paper.setQuote({ symbol: "ACME", bid: "9", ask: "9" });
  expect(await feed.snapshot()).toMatchObject({ status: "ready", cash: "975", positions: { ACME: "2" } });
});

test("a portfolio pushed without a date never outranks a fill that it leaves out", async () => {
  const feed = await openFeed();
  await feed.push({ fills: [{ id: "f1", at: iso(feed.clock.nowMs()), symbol: "ACME", side: "buy", qty: 3, price: 10 }] });
  for (let pushes = 0; pushes < 3; pushes++) {
    feed.clock.advanceMs(40_000);
    await feed.push(world());
  }
  expect((await feed.gate.load(account)).ledger.positions.ACME?.qty).toBe("3");
});

test("a cash move is booked once, and may share its id with a fill", async () => {
  const feed = await openFeed();
  const at = iso(feed.clock.nowMs());
  const fills = [{ id: "7", at, symbol: "ACME", side: "buy", qty: 10, price: 10 }];
  const cashMoves = [{ id: "7", at, kind: "charge", amount: -4, symbol: "ACME", label: "funding" }];
  expect(await feed.push({ ...world(896, 10), fills, cashMoves })).toEqual({ newActivity: 2, ignored: [] });
  expect(await feed.push({ ...world(896, 10), cashMoves })).toEqual({ newActivity: 0, ignored: [] });
  expect((await feed.push({ cashMoves: [{ ...cashMoves[0], amount: -5 }] })).ignored[0]).toMatch(/^cashMoves\.0: /);
  await feed.push({ ...world(1006), fills: [{ ...fills[0], id: "8", side: "sell", price: 11 }] });

  expect(await feed.snapshot()).toMatchObject({ status: "ready", cash: "1006" });
  const { rows } = await listCashMoves(feed.db, OPERATOR, { account });
  expect(rows).toMatchObject([{ kind: "charge", amount: "-4", label: "funding", inTrade: true }]);
  const closing = (await findEvents(feed.db, { types: ["fill.booked"] })).at(-1);
  expect(closing.body.trade).toMatchObject({ net: "6", charges: "-4" });
  expect(await listCashMoves(feed.db, { ...OPERATOR, accounts: ["other"] }, { account })).toEqual({ rows: [], next: null });
});

test("the venue's late word of a withdrawal ends its break, and an operator marks only the amount that they saw", async () => {
  const feed = await openFeed();
  const openBreaks = async () => (await readReconciliation(feed.db, OPERATOR, {})).breaks.map(({ kind }) => kind);
  const at = iso(feed.clock.nowMs());
  for (const cash of [700, 650, 650]) {
    await feed.push(world(cash));
    feed.clock.advanceMs(30_000);
  }
  expect(await openBreaks()).toEqual(["cash_unexplained", "cash_unexplained"]);
  await feed.push({ cashMoves: [{ id: "w", at, kind: "transfer", amount: -300 }] });
  await expect(markTransfer(feed.gate, OPERATOR, { account, amount: "350" })).rejects.toThrow("50 is unexplained now");
  await expect(markTransfer(feed.gate, AGENT, { account })).rejects.toMatchObject({ code: "forbidden" });
  expect(await markTransfer(feed.gate, OPERATOR, { account, amount: "50" })).toEqual({ marked: "50" });
  expect(await markTransfer(feed.gate, OPERATOR, { account })).toEqual({ marked: "0" });
  expect(await openBreaks()).toEqual([]);
  expect((await feed.gate.load(account)).risk).toMatchObject({ equity: "650", dayStartEquity: "650", peakEquity: "650" });
});
