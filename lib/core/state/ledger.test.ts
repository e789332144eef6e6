import fc from "fast-check";
import { expect, test } from "vitest";
import { dec, sum, text } from "../decimal";
import { bookFill, EMPTY_LEDGER, qtyIn } from "./ledger";

const SEEDED = { seed: 1, numRuns: 200 };
const hundredths = (min) => fc.integer({ min, max: 99_999 }).map((count) => text(dec(count).div(100)));
const trade = fc.record({ side: fc.constantFrom("buy", "sell"), qty: hundredths(1), price: hundredths(1), fee: hundredths(0) });
const trades = fc.array(trade, { minLength: 1, maxLength: 12 });
const signed = ({ side, qty }) => dec(qty).times(side === "buy" ? 1 : -1);

function book(fills) {
  let ledger = EMPTY_LEDGER;
  const nets = [];
  for (const fill of fills) {
    const booking = bookFill(ledger, { kind: "fill", symbol: "ACME", at: "2026-01-05T15:00:00.000Z", fee: "0", ...fill }, "0.01");
    ledger = booking.ledger;
    if (booking.closed) nets.push(booking.closed.net);
  }
  return { ledger, nets };
}

test("cash and quantity are exactly what the fills add up to", () => {
  fc.assert(
    fc.property(trades, (fills) => {
      const { ledger } = book(fills);
      expect(qtyIn(ledger, "ACME")).toBe(text(sum(fills.map(signed))));
      expect(ledger.cash).toBe(text(sum(fills.map((fill) => signed(fill).times(fill.price).plus(fill.fee))).neg()));
    }),
    SEEDED,
  );
});

test("once flat, the closed trades account for the change in cash, to the 12 places that each is kept to", () => {
  fc.assert(
    fc.property(trades, trade, (fills, last) => {
      const held = sum(fills.map(signed));
      const flatten = held.eq(0) ? [] : [{ ...last, side: held.gt(0) ? "sell" : "buy", qty: text(held.abs()) }];
      const { ledger, nets } = book([...fills, ...flatten]);
      expect(ledger.positions).toEqual({});
      expect(sum(nets).minus(ledger.cash).abs().toNumber()).toBeLessThanOrEqual(nets.length * 0.5e-12);
    }),
    SEEDED,
  );
});

test("selling every lot at the price that it was bought for is no loss", () => {
  fc.assert(
    fc.property(trades, (lots) => {
      const onSide = (side) => lots.map(({ qty, price }) => ({ side, qty, price }));
      const { ledger, nets } = book([...onSide("buy"), ...onSide("sell")]);
      expect(nets).toEqual(["0"]);
      expect(ledger.losingStreak).toBe(0);
    }),
    SEEDED,
  );
});

test("a fee alone makes a round trip a loss", () => {
  const lot = { qty: "3", price: "10" };
  const { ledger, nets } = book([
    { ...lot, side: "buy", fee: "0.01" },
    { ...lot, side: "sell" },
  ]);
  expect(nets).toEqual(["-0.01"]);
  expect(ledger.losingStreak).toBe(1);
});
