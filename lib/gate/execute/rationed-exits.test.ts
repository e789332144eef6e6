// @module-tag slow
import { expect, test } from "vitest";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, OPERATOR } from "@/testing/support/desk";
import { closeAllPositions } from "../operate/close-all";
import { syncAll } from "../reconcile/sync";

const BRACKET = { type: "order", symbol: "ACME", side: "buy", qty: 2, stopLoss: 95, takeProfit: 110 };
const CLOSE = { type: "close", symbol: "ACME" };
const restingBuy = (symbol) => ({ symbol, side: "buy", qty: 1, type: "limit", limit_price: 90, time_in_force: "gtc" });

/** As a server does, which leaves it to the venue to say when a pass is due. */
async function serve({ clock, gate }, seconds) {
  for (let elapsed = 0; elapsed < seconds; elapsed += 3) {
    clock.advanceMs(3000);
    await syncAll(gate);
  }
}

test("closing more than a minute's requests allow closes all, and each keeps its stop until its turn", async () => {
  const symbols = [..."ABCDEFGHIJKL"];
  const desk = await openAlpacaDesk({ symbols });
  const { controls } = desk.fake;
  for (const symbol of symbols) controls.quote(symbol, { bid: 100, ask: 100 });
  desk.clock.advanceMs(3_600_000);
  for (const symbol of symbols) {
    desk.clock.advanceMs(61_000);
    await desk.propose(symbol, { ...BRACKET, symbol });
    controls.outsideOrder(restingBuy(symbol));
  }
  expect(Object.keys(desk.fake.positions())).toEqual(symbols);
  desk.clock.advanceMs(61_000);
  await closeAllPositions(desk.gate, OPERATOR, { account: ACCOUNT });
  await serve(desk, 130);
  expect([desk.fake.positions(), desk.standing(), await desk.breaks()]).toEqual([{}, [], []]);
  expect(desk.fake.requests().filter(({ status }) => status === 429)).toEqual([]);
}, 120_000);

test.each([false, true])("a close that has waited out a long outage is sent (with a resting buy: %s)", async (rests) => {
  const desk = await openAlpacaDesk();
  await desk.propose("entry", BRACKET);
  if (rests) desk.fake.controls.outsideOrder(restingBuy("ACME"));
  desk.fake.controls.fault({ route: "GET /v2/orders", fail: 503, times: Number.POSITIVE_INFINITY });
  await desk.propose("out", CLOSE);
  await desk.pass(300);
  desk.fake.controls.clearFaults();
  await desk.pass();
  expect([desk.fake.positions(), desk.standing()]).toEqual([{}, []]);
});

test("a replace that stays pending leaves the requests for other work", async () => {
  const desk = await openAlpacaDesk();
  await desk.propose("entry", BRACKET);
  desk.fake.controls.replaces("manual");
  await desk.propose("move", { type: "set_stop", symbol: "ACME", stopLoss: 97 });
  await serve(desk, 120);
  expect((await desk.propose("more", BRACKET)).codes).toEqual([]);
}, 60_000);
