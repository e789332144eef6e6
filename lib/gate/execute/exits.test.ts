// @module-tag slow
import { expect, test } from "vitest";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, OPERATOR } from "@/testing/support/desk";
import { halt } from "../operate/halt";

const BRACKET = { type: "order", symbol: "ACME", side: "buy", qty: 10, stopLoss: 95, takeProfit: 110 };
const CLOSE = { type: "close", symbol: "ACME" };
const sell = (terms) => ({ type: "order", symbol: "ACME", side: "sell", ...terms });
const marketSales = ({ fake }) => fake.orders().filter(({ side, type }) => side === "sell" && type === "market");

async function holdingTen(rules, entry = BRACKET) {
  const desk = await openAlpacaDesk(rules);
  expect((await desk.propose("entry", entry)).order.status).toBe("filled");
  return desk;
}

test("a close during a full halt cancels the legs that hold the shares, and sells once", async () => {
  const desk = await holdingTen();
  await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "full" });
  const before = desk.fake.requests().length;

  expect(await desk.propose("out", CLOSE)).toMatchObject({ verdict: "allowed", order: { status: "filled", qty: "10" } });
  expect(desk.fake.requests().length - before).toBeLessThanOrEqual(40);
  expect([desk.fake.positions(), desk.standing(), await desk.breaks()]).toEqual([{}, [], []]);
});

test.each([
  ["a partial close", { ...CLOSE, qty: 4 }],
  ["a reducing order", sell({ qty: 4, limitPrice: 100 })],
])("%s gives the legs back to what is left", async (_, action) => {
  const desk = await holdingTen();
  await desk.propose("out", action);
  expect([desk.fake.positions(), desk.standing()]).toEqual([{ ACME: "6" }, ["limit 6 at 110", "stop 6 at 95"]]);

  await desk.pass(60);
  await desk.propose("rest", CLOSE);
  expect([desk.fake.positions(), desk.standing(), await desk.breaks()]).toEqual([{}, [], []]);
});

test("a limit far from the quote cannot be used to take the stop off", async () => {
  const desk = await holdingTen();
  const decision = await desk.propose("out", sell({ qty: 10, limitPrice: 150 }));
  expect(decision).toMatchObject({ verdict: "rejected", codes: ["protective_stop"] });
  expect(desk.standing()).toEqual(["limit 10 at 110", "stop 10 at 95"]);
});

test("a close cancels the exits that compete with it, ours and others'", async () => {
  const desk = await holdingTen({ requireStop: false }, { ...BRACKET, stopLoss: undefined, takeProfit: undefined });
  await desk.propose("resting", sell({ qty: 6, limitPrice: 120 }));
  desk.fake.controls.outsideOrder({
    symbol: "ACME",
    side: "sell",
    qty: "3",
    type: "limit",
    limit_price: "130",
    time_in_force: "gtc",
  });

  expect((await desk.propose("out", CLOSE)).order.status).toBe("filled");
  expect([desk.fake.positions(), desk.standing()]).toEqual([{}, []]);
});

test("two closes at once, in two processes, sell the position once", async () => {
  const desk = await holdingTen();
  const other = await desk.openAnother();
  await Promise.all([desk.propose("a", CLOSE), other.propose("b", CLOSE)]);
  await desk.pass();
  await desk.pass();
  expect([desk.fake.positions(), desk.standing(), marketSales(desk).length]).toEqual([{}, [], 1]);
});

test("a stop that fills while it is being cancelled leaves nothing to send", async () => {
  const desk = await holdingTen();
  desk.fake.controls.cancels("manual");
  expect((await desk.propose("out", CLOSE)).order.status).toBe("pending");
  desk.fake.controls.fill(desk.fake.openOrders().find(({ type }) => type === "stop").id);
  desk.fake.controls.cancels("auto");
  await desk.pass();

  expect((await desk.propose("out", CLOSE)).order.status).toBe("cancelled");
  expect([desk.fake.positions(), marketSales(desk)]).toEqual([{}, []]);
});

test("cancelling a close whose legs are already going brings the stop back", async () => {
  const desk = await holdingTen({ requireStop: false });
  desk.fake.controls.cancels("manual");
  await desk.propose("out", CLOSE);
  expect((await desk.propose("undo", { type: "cancel", requestId: "out" })).verdict).toBe("allowed");
  desk.fake.controls.cancels("auto");
  await desk.pass();
  expect([desk.fake.positions(), desk.standing()]).toEqual([{ ACME: "10" }, ["limit 10 at 110", "stop 10 at 95"]]);
});

test("a close ends the part-filled entry whose legs would later sell more than is held", async () => {
  const desk = await openAlpacaDesk();
  await desk.propose("entry", { ...BRACKET, limitPrice: 99 });
  desk.fake.controls.fill(desk.fake.orders()[0].id, { qty: 3, price: 99 });

  expect((await desk.propose("out", CLOSE)).order).toMatchObject({ status: "filled", qty: "3" });
  expect([desk.fake.positions(), desk.standing()]).toEqual([{}, []]);
});

test("a close waits for a portfolio that lags, and does not take it for a position that is gone", async () => {
  const desk = await openAlpacaDesk();
  desk.fake.controls.freezePortfolio(true);
  await desk.propose("entry", BRACKET);
  expect((await desk.propose("out", CLOSE)).order.status).toBe("pending");

  desk.fake.controls.freezePortfolio(false);
  await desk.pass(6);
  expect([desk.fake.positions(), desk.standing(), marketSales(desk).length]).toEqual([{}, [], 1]);
});

test("an exit that outgrows its position is cancelled", async () => {
  const desk = await holdingTen({ requireStop: false }, { ...BRACKET, stopLoss: undefined, takeProfit: undefined });
  await desk.propose("first", sell({ qty: 4, limitPrice: 120 }));
  await desk.propose("second", sell({ qty: 6, limitPrice: 130 }));
  desk.fake.controls.outsideFill({ symbol: "ACME", side: "sell", qty: 5 });
  await desk.pass();
  expect(desk.standing()).toEqual(["limit 4 at 120"]);
});

test.each([
  ["the market closes", (desk) => desk.fake.controls.market(false)],
  ["no read saw the close", (desk) => desk.clock.advanceMs(24 * 3_600_000)],
])("a day entry ends when %s, and what it had filled keeps a stop", async (_, endDay) => {
  const desk = await openAlpacaDesk();
  await desk.propose("entry", { ...BRACKET, limitPrice: 99, timeInForce: "day" });
  const [entry] = desk.fake.orders();
  desk.fake.controls.fill(entry.id, { qty: 3, price: 99 });
  await desk.pass();
  expect(desk.fake.orders()[0].status).toBe("partially_filled");

  endDay(desk);
  await desk.pass();
  expect([desk.fake.orders()[0].status, desk.standing()]).toEqual(["canceled", ["limit 3 at 110", "stop 3 at 95"]]);
});

test.each([
  [{ symbol: "BTC/USD", qty: "0.01", stopLoss: 49_000 }, "the venue attaches none to BTC/USD"],
  [{ symbol: "BTC/USD", qty: "0.01" }, "the venue attaches none to BTC/USD"],
  [{ symbol: "ACME", qty: "1.5", stopLoss: 95 }, "the venue attaches them only to whole units"],
])("requireStop refuses %j, and says why", async (terms, why) => {
  const desk = await openAlpacaDesk();
  const decision = await desk.propose("entry", { type: "order", side: "buy", ...terms });
  expect(decision).toMatchObject({ verdict: "rejected", codes: ["unsupported_order"] });
  expect(decision.checks).toContainEqual(expect.objectContaining({ actual: expect.stringContaining("requireStop"), limit: why }));
  expect(desk.fake.orders()).toEqual([]);
});

test("a notional with a stop is sized in whole shares", async () => {
  const desk = await openAlpacaDesk();
  await desk.propose("entry", { type: "order", symbol: "ACME", side: "buy", notional: 250, stopLoss: 95 });
  expect([desk.fake.positions(), desk.standing()]).toEqual([{ ACME: "2" }, ["stop 2 at 95"]]);
});
