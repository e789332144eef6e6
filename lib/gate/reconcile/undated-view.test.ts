// @module-tag slow
import { expect, test } from "vitest";
import { UNDATED_LAG_SECONDS } from "@/lib/core/account/view-lag";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, buy, OPERATOR } from "@/testing/support/desk";
import { acceptVenueFigures } from "../operate/accept";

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

test("only an operator, and only after a long wait, can say that such a view is true", async () => {
  const desk = await boughtBehindAFrozenView();
  await expect(acceptVenueFigures(desk.gate, OPERATOR, ACCOUNT)).rejects.toThrow("behind its own fills");
  await desk.pass(UNDATED_LAG_SECONDS);
  expect(await desk.breaks()).toEqual([]);
  expect(await acceptVenueFigures(desk.gate, OPERATOR, ACCOUNT)).toEqual({ adopted: ["ACME"] });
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
