import fc from "fast-check";
import { expect, test } from "vitest";
import { dec, sum } from "@/lib/core/decimal";
import { fillsOf, historyOf, minute } from "@/testing/support/fills";
import { roundTripsOf } from "./round-trips";

const tripsOf = (...rows: Parameters<typeof fillsOf>) => roundTripsOf(historyOf(fillsOf(...rows)));

test("partial fills make one trade, from flat to flat, net of fees", () => {
  const { trades, open, net } = tripsOf(
    [10, 100, { fee: "1" }],
    [10, 110],
    [-5, 120],
    [5, 100],
    [-20, 105, { fee: "-0.25" }],
    [3, 99],
  );
  expect(trades).toMatchObject([
    {
      direction: "long",
      openedAt: minute(0),
      closedAt: minute(4),
      peakQty: "20",
      entryPrice: "104",
      exitPrice: "108",
      size: "2080",
      net: "99.25",
      r: null,
    },
  ]);
  expect({ open, net }).toEqual({ open: { ACME: "3" }, net: { USD: "99.25" } });
});

test("a fill through zero closes one trade and opens a short, and they share its fee", () => {
  expect(tripsOf([10, 100], [-40, 110, { fee: "4" }], [30, 100]).trades).toMatchObject([
    { direction: "long", net: "99" },
    { direction: "short", peakQty: "30", openedAt: minute(1), net: "297" },
  ]);
});

test("a multiplier scales profit and size, and a stop gives R", () => {
  const option = { multiplier: "100" };
  expect(tripsOf([-2, 5, { ...option, stopLoss: "6" }], [2, 3, option]).trades).toMatchObject([
    { net: "400", size: "1000", r: 2 },
  ]);
  expect(tripsOf([1, 5, { stopLoss: "6" }], [-1, 7]).trades).toMatchObject([{ r: null }]);
});

test("lots take the venue's profit, and R follows from it", () => {
  const { trades } = tripsOf([0.1, 1.1, { stopLoss: "1.09", realized: "0" }], [-0.1, 1.095, { realized: "-50" }]);
  expect(trades).toMatchObject([{ net: "-50", r: -0.5 }]);
});

test("currencies are never added, whether of trades or of fees", () => {
  const euro = { symbol: "BOLT", currency: "EUR" };
  const { trades, net } = tripsOf([1, 10, { fee: "0.5", feeCurrency: "BNB" }], [-1, 12], [1, 10, euro], [-1, 7, euro]);
  expect(net).toEqual({ USD: "2", EUR: "-3" });
  expect(trades[0]?.otherFees).toEqual({ BNB: "0.5" });
});

test("a fee in the asset leaves less to sell, and dust does not keep the trade open", () => {
  expect(tripsOf([2, 100, { fee: "0.002", feeInAsset: true }], [-1.998, 100])).toMatchObject({ net: { USD: "-0.2" }, open: {} });
  const dusty = tripsOf([10.5, 99.9, { fee: "0.0105", feeInAsset: true }], [-10.4, 110], [-0.0895, 110]);
  expect(dusty.trades).toMatchObject([{ closedAt: minute(1), net: "104" }]);
  expect(dusty.open).toEqual({});
  expect(tripsOf([2, 100, { fee: "0.002", feeInAsset: true }], [-1, 100]).trades).toEqual([]);
});

test("a split rescales the position and its stop", () => {
  const fills = fillsOf([10, 100, { stopLoss: "90" }], [-40, 30]);
  const splits = [{ id: "s", symbol: "ACME", at: minute(0.5), ratio: "4" }];
  expect(roundTripsOf({ ...historyOf(fills), splits })).toMatchObject({ trades: [{ net: "200", size: "1000", r: 2 }], open: {} });
});

test("a hedging account holds a long and a short at once", () => {
  const { trades } = tripsOf([1, 10, { book: "a" }], [-1, 11, { book: "b" }], [-1, 15, { book: "a" }], [1, 9, { book: "b" }]);
  expect(trades.map(({ net }) => net)).toEqual(["5", "2"]);
});

test("selling what was bought before the history began invents no short", () => {
  const { trades, open, gaps } = tripsOf([-5, 10, { sale: "long" }], [5, 9]);
  expect({ trades, open }).toEqual({ trades: [], open: { ACME: "5" } });
  expect(gaps).toEqual([expect.stringContaining("missing for ACME")]);
});

test("a stated position outranks the sum, and such a trade has no entry", () => {
  expect(tripsOf([-5, 10, { startPosition: "5", realized: "7", fee: "1" }]).trades).toMatchObject([
    { direction: "long", openedAt: null, entryPrice: null, size: null, net: "6" },
  ]);
});

test("a trade with oneself closes nothing and costs its fees", () => {
  const half = { at: minute(1), startPosition: "5", fee: "1" };
  const { trades, gaps } = tripsOf([5, 10], [-5, 11, half], [5, 11, half], [-5, 12, { startPosition: "5" }]);
  expect({ trades, gaps }).toMatchObject({ trades: [{ net: "8" }], gaps: [] });
});

test("once flat, the trades add up to the cash that the fills moved", () => {
  const row = fc.tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: 1, max: 500 }), fc.integer({ min: 0, max: 3 }));
  const property = fc.property(fc.array(row, { maxLength: 30 }), (drawn) => {
    const rows = [...drawn, [-drawn.reduce((held, [qty]) => held + qty, 0), 77, 1] as const].filter(([qty]) => qty !== 0);
    const { trades, open } = tripsOf(...rows.map(([qty, price, fee]) => [qty, price, { fee: String(fee) }] as const));
    const cash = rows.reduce((total, [qty, price, fee]) => total - qty * price - fee, 0);
    expect(open).toEqual({});
    expect(
      sum(trades.map(({ net }) => net))
        .minus(dec(cash))
        .abs()
        .toNumber(),
    ).toBeLessThan(1e-9);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});
