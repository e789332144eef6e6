// @module-tag slow
import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { clientOrderIdOf } from "@/lib/core/order";
import { mandateSchema } from "@/lib/core/rules";
import { pushFeed } from "@/lib/gate/accounts/feed-venue";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { acceptVenueFigures } from "@/lib/gate/operate/accept";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import { pushSchema } from "@/lib/venues/feed/protocol";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { checkCompleteness } from "./check-completeness";

async function gapsOf({ gate }, account = ACCOUNT, from = undefined) {
  await gate.idle();
  const { status, gaps, message } = await checkCompleteness(gate, OPERATOR, account, from);
  expect(status, message).toBe(gaps.length > 0 ? "incomplete" : "complete");
  return gaps.map(({ kind, side, qty, symbol }) => `${kind}: ${side} ${qty} ${symbol}`);
}

test("at the paper venue, orders and the stops they set are complete, and an outside trade is listed", async () => {
  const desk = await openTestDesk();
  await desk.propose({ ...buy(5), stopLoss: "95" });
  await desk.propose({ ...buy(1, "BOLT"), limitPrice: "50" });
  await desk.paper.setQuote({ symbol: "ACME", bid: "94", ask: "94" });
  expect(await checkCompleteness(desk.gate, OPERATOR, ACCOUNT)).toMatchObject({ status: "complete", orders: 1, fills: 2 });

  const outside = { id: "outside", symbol: "BOLT", side: "buy", qty: "7", price: "100" };
  await desk.paper.fill(ACCOUNT, outside);
  await desk.paper.fill(ACCOUNT, outside);
  expect(await gapsOf(desk)).toEqual(["fill_without_decision: buy 7 BOLT"]);
  desk.clock.advanceMs(1000);
  expect(await gapsOf(desk, ACCOUNT, desk.gate.now())).toEqual([]);
});

test("a position that changed with no fill is listed once it is adopted", async () => {
  const desk = await openTestDesk();
  await desk.paper.adjust(ACCOUNT, { positions: { ACME: "4" } });
  await syncAccount(desk.gate, ACCOUNT);
  await acceptVenueFigures(desk.gate, OPERATOR, ACCOUNT);
  expect(await gapsOf(desk)).toEqual(["position_without_fill: buy 4 ACME"]);
});

test("a fill that only one side has, or that they state differently, is listed", async () => {
  const desk = await openTestDesk();
  await desk.propose(buy(5));
  await desk.gate.idle();
  const [{ body }] = await desk.events("fill.booked");
  const stating = (fills) => {
    const restore = desk.intercept(() => ({ statement: async () => ({ orders: [], fills }) }));
    return gapsOf(desk).finally(restore);
  };
  expect(await stating([])).toEqual(["fill_not_at_venue: buy 5 ACME"]);
  expect(await stating([{ ...body.fill, price: "101" }])).toEqual(["fill_differs: buy 5 ACME"]);
  expect(await stating([{ ...body.fill, id: "other" }])).toEqual([
    "fill_not_in_log: buy 5 ACME",
    "fill_not_at_venue: buy 5 ACME",
  ]);
  expect(await stating([body.fill, { ...body.fill, id: "more", qty: "1" }])).toEqual(["beyond_decision: buy 1 ACME"]);
});

test("a venue that cannot be read is never called complete, and an account out of reach is refused", async () => {
  const desk = await openTestDesk();
  desk.intercept(() => ({ statement: () => Promise.reject(new Error("It is down.")) }));
  expect(await checkCompleteness(desk.gate, OPERATOR, ACCOUNT)).toMatchObject({
    status: "unreadable",
    message: expect.stringContaining("It is down."),
  });
  await expect(checkCompleteness(desk.gate, { ...AGENT, accounts: [] }, ACCOUNT)).rejects.toMatchObject({ code: "forbidden" });
});

test("at Alpaca, a bracket, a moved stop, a part closed and the stop's fill all have their decision", {
  tags: "slow",
}, async () => {
  const desk = await openAlpacaDesk();
  await desk.propose("entry", { ...buy(10), stopLoss: "95", takeProfit: "120" });
  await desk.pass();
  await desk.propose("stop", { type: "set_stop", symbol: "ACME", stopLoss: "96" });
  await desk.pass();
  await desk.propose("part", { type: "close", symbol: "ACME", qty: "4" });
  await desk.pass();
  desk.fake.controls.quote("ACME", { bid: 90, ask: 90 });
  await desk.pass(60);
  const other = await desk.openAnother();
  expect(await checkCompleteness(other.gate, OPERATOR, ACCOUNT)).toMatchObject({ status: "complete", fills: 3, gaps: [] });
});

test("at Alpaca, outside orders are listed, even one that was cancelled or bears a rejected decision's id", async () => {
  const desk = await openAlpacaDesk();
  const rejected = await desk.propose("no-stop", buy(10));
  expect(rejected.verdict).toBe("rejected");
  const terms = { symbol: "ACME", side: "buy", time_in_force: "day" };
  desk.fake.controls.outsideOrder({ ...terms, type: "market", qty: "10", client_order_id: clientOrderIdOf(rejected.id) });
  desk.fake.controls.setStatus(
    desk.fake.controls.outsideOrder({ ...terms, type: "limit", limit_price: "50", qty: "2" }).id,
    "canceled",
  );
  expect(await gapsOf(desk)).toEqual(["order_without_decision: buy 2 ACME", "fill_without_decision: buy 10 ACME"]);
});

test("at Alpaca, fills past the first page are listed", async () => {
  const desk = await openAlpacaDesk();
  for (let count = 0; count < 130; count++) desk.fake.controls.outsideFill({ symbol: "ACME", side: "buy", qty: "0.1" });
  expect(await gapsOf(desk)).toHaveLength(130);
});

test("for a feed, the fills and open orders that it pushed are set against the log", async () => {
  const desk = await openTestDesk();
  const account = "fed";
  await openAccount(desk, COMMAND_LINE, { venue: "feed", id: account, mandate: mandateSchema.parse({ symbols: ["ACME"] }) });
  expect((await checkCompleteness(desk.gate, OPERATOR, account)).status).toBe("unreadable");
  const push = (body) => pushFeed(desk.gate, COMMAND_LINE, parseInput(pushSchema, { account, ...body }));
  await push({ market: { open: true }, portfolio: { cash: 100, positions: [] }, book: { orders: [], legs: [] } });
  expect(await gapsOf(desk, account)).toEqual([]);

  const terms = { symbol: "ACME", side: "buy", qty: 2 };
  await push({
    fills: [{ ...terms, id: "f1", at: desk.gate.now(), price: 10 }],
    book: { orders: [{ ...terms, venueOrderId: "o1", qty: 3, limitPrice: 9 }], legs: [] },
  });
  expect(await gapsOf(desk, account)).toEqual(["order_without_decision: buy 3 ACME", "fill_without_decision: buy 2 ACME"]);
});
