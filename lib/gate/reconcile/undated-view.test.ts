// @module-tag slow
import { expect, test } from "vitest";
import { UNDATED_LAG_SECONDS } from "@/lib/core/account/view-lag";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, buy, OPERATOR } from "@/testing/support/desk";
import { readDecision } from "../decide/read-decision";
import { acceptVenueFigures } from "../operate/accept";
import { compareWithVenue } from "./compare-with-venue";

async function boughtBehindAFrozenView(terms = {}) {
  const desk = await openAlpacaDesk({ requireStop: false, symbols: ["ACME"] });
  desk.fake.controls.freezePortfolio(true);
  await desk.propose("entry", { ...buy(3), ...terms });
  for (let pass = 0; pass < 3; pass++) await desk.pass(61);
  return desk;
}

test.each([{}, { stopLoss: 95 }])("a frozen view is not adopted, and the position is sold behind it: %o", async (terms) => {
  const desk = await boughtBehindAFrozenView(terms);
  expect((await desk.gate.load(ACCOUNT)).ledger.positions.ACME.qty).toBe("3");
  expect((await desk.propose("more", buy(1))).codes).toContain("portfolio_unreconciled");
  expect((await desk.propose("out", { type: "close", symbol: "ACME" })).verdict).toBe("allowed");
  for (let pass = 0; pass < 8; pass++) await desk.pass(10);
  expect(desk.fake.positions()).toEqual({});
  expect(desk.standing()).toEqual([]);
  expect(await desk.breaks()).not.toContain("position_mismatch");
});

test("another symbol's difference does not get a frozen position adopted", async () => {
  const desk = await openAlpacaDesk({ requireStop: false, symbols: ["ACME"] });
  desk.fake.controls.adjust({ positions: { AAPL: 1 } });
  desk.fake.controls.freezePortfolio(true);
  desk.fake.controls.outsideFill({ symbol: "ACME", side: "buy", qty: 3 });
  for (let pass = 0; pass < 3; pass++) await desk.pass(61);
  expect((await desk.gate.load(ACCOUNT)).ledger.positions.ACME?.qty).toBe("3");
});

test("an operator can say that such a view is true, for the difference that they were shown", async () => {
  const desk = await boughtBehindAFrozenView();
  const { doubted } = await compareWithVenue(desk.gate, OPERATOR, ACCOUNT);
  await expect(acceptVenueFigures(desk.gate, OPERATOR, ACCOUNT, { ...doubted, cash: "1" })).rejects.toThrow("have changed");
  expect(await acceptVenueFigures(desk.gate, OPERATOR, ACCOUNT, doubted)).toEqual({ adopted: ["ACME"] });
});

async function soldButStillShown() {
  const desk = await openAlpacaDesk({ requireStop: false, symbols: ["ACME"] });
  await desk.propose("entry", buy(3));
  await desk.pass(5);
  desk.fake.controls.freezePortfolio(true);
  await desk.propose("out", { type: "close", symbol: "ACME" });
  const again = await desk.propose("again", { type: "close", symbol: "ACME" });
  expect(again).toMatchObject({ verdict: "allowed", order: { qty: "3", status: "pending" } });
  expect(again.summary).toContain("set to wait");
  return { desk, statusOf: async () => (await readDecision(desk.gate, OPERATOR, again.id)).order.status };
}

test("a close of what such a view still shows waits, and ends unsent when the view catches up", async () => {
  const { desk, statusOf } = await soldButStillShown();
  for (let pass = 0; pass < 9; pass++) await desk.pass(61);
  expect(await statusOf()).toBe("pending");
  desk.fake.controls.freezePortfolio(false);
  await desk.pass(10);
  expect([await statusOf(), desk.fake.positions(), await desk.breaks()]).toEqual(["cancelled", {}, []]);
});

test("the view is believed ten minutes after the symbol's last fill, whatever else trades, and the close then goes", async () => {
  const { desk, statusOf } = await soldButStillShown();
  desk.fake.controls.adjust({ positions: { ACME: 3 } });
  desk.fake.controls.freezePortfolio(false);
  await desk.pass(UNDATED_LAG_SECONDS - 10);
  desk.fake.controls.outsideFill({ symbol: "AAPL", side: "buy", qty: 1 });
  await desk.pass(10);
  expect(await statusOf()).toBe("pending");
  await desk.pass(30);
  expect([await statusOf(), desk.fake.positions()]).toEqual(["filled", { AAPL: "1" }]);
});

test("a close is not refused where such a view still shows shares that came with no fill and have been sold", async () => {
  const desk = await openAlpacaDesk({ requireStop: false, symbols: ["ACME"] });
  await desk.propose("entry", buy(2));
  await desk.pass(5);
  desk.fake.controls.adjust({ positions: { ACME: 6 } });
  await desk.pass(5);
  desk.fake.controls.freezePortfolio(true);
  await desk.propose("out", { type: "close", symbol: "ACME" });
  expect(await desk.propose("again", { type: "close", symbol: "ACME" })).toMatchObject({ order: { status: "pending" } });
  await desk.pass(61);
  desk.fake.controls.freezePortfolio(false);
  for (let pass = 0; pass < 3; pass++) await desk.pass(31);
  expect([desk.fake.positions(), (await desk.gate.load(ACCOUNT)).orders]).toEqual([{}, {}]);
});

test("a close of a position that came with no fill waits out the grace, where there is no reduce-only", async () => {
  const desk = await openAlpacaDesk({ requireStop: false, symbols: ["ACME"] });
  desk.fake.controls.adjust({ positions: { ACME: 4 } });
  expect((await desk.propose("out", { type: "close", symbol: "ACME" })).verdict).toBe("allowed");
  await desk.pass(20);
  expect(desk.fake.positions()).toEqual({ ACME: "4" });
  await desk.pass(10);
  expect([desk.fake.positions(), (await desk.gate.load(ACCOUNT)).ledger.positions]).toEqual([{}, {}]);
});

test("a symbol's status is read again for each order", async () => {
  const desk = await openAlpacaDesk({ requireStop: false, symbols: ["ACME"] });
  await desk.propose("first", buy(3));
  desk.fake.controls.quote("ACME", { tradable: false });
  expect((await desk.propose("second", buy(2))).codes).toEqual(["symbol_halted"]);
  desk.fake.controls.quote("ACME", { tradable: true });
  expect((await desk.propose("out", { type: "close", symbol: "ACME" })).verdict).toBe("allowed");
  expect(desk.fake.positions()).toEqual({});
});

test("a view that lags in one symbol does not get more of another sold than is held", async () => {
  const desk = await openAlpacaDesk({ requireStop: false, symbols: ["ACME"] });
  await desk.propose("entry", buy(10));
  desk.fake.controls.adjust({ positions: { ACME: 7 } });
  desk.fake.controls.freezePortfolio(true);
  desk.fake.controls.outsideFill({ symbol: "AAPL", side: "buy", qty: 1 });
  await desk.pass(61);
  await desk.propose("out", { type: "close", symbol: "ACME" });
  await desk.pass(6);
  expect(desk.fake.positions()).toEqual({ AAPL: "1" });
});
