// @module-tag slow
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadSnapshotRecord } from "@/db/decision-record";
import { dec, text } from "@/lib/core/decimal";
import { judge } from "@/lib/core/policy/judge";
import { POLICY_VERSION } from "@/lib/core/rules/types";
import { capacityOf } from "@/lib/core/snapshot/capacity";
import { openTestDesk } from "@/testing/support/desk";

const SEEDED = { seed: 1, numRuns: 200 };
const cents = (max) => fc.integer({ min: 1, max: max * 100 }).map((count) => text(dec(count).div(100)));
const situations = fc.record({
  side: fc.constantFrom("buy", "sell"),
  price: cents(300),
  cash: cents(20_000),
  held: fc.integer({ min: -30, max: 30 }).map(String),
  step: fc.constantFrom("1", "0.25", "0.001"),
  feeBps: fc.constantFrom("0", "7.5"),
  limits: fc.record(
    {
      allowShort: fc.boolean(),
      maxOrderNotional: cents(9000),
      maxPositionQty: cents(90),
      maxPositionNotional: cents(9000),
      maxConcentrationPct: cents(100),
    },
    { requiredKeys: [] },
  ),
});

/** A real snapshot, with the figures that size an order put in its place. */
async function openSizer(onBreach) {
  const desk = await openTestDesk({ mandate: { onBreach } });
  const base = await loadSnapshotRecord(desk.db, (await desk.snapshot()).id);
  return ({ side, price, cash, held, step, feeBps, limits }) => {
    const world = structuredClone(base.world);
    const mandate = { ...base.mandate, ...limits };
    world.market.quotes.ACME = { bid: price, ask: price };
    world.venue.instruments.ACME.step = step;
    world.venue.feeBps = feeBps;
    world.portfolio.cash = cash;
    if (held !== "0") world.portfolio.positions.ACME = { qty: held, avgCost: price, mark: price };
    const input = { snapshot: "seen", byOperator: false, notJudged: [], past: {}, mandate, seen: { world, mandate }, now: world };
    return {
      capacity: dec(capacityOf(world, mandate, {}).ACME[side]),
      ask: (qty) =>
        judge({ ...input, policyVersion: POLICY_VERSION, action: { type: "order", symbol: "ACME", side, qty: text(qty) } }),
    };
  };
}

test("an order of the snapshot's capacity passes, and one step more does not", async () => {
  const size = await openSizer("reject");
  fc.assert(
    fc.property(situations, (situation) => {
      const { capacity, ask } = size(situation);
      if (capacity.gt(0)) expect(ask(capacity)).toMatchObject({ verdict: "allowed", codes: [] });
      expect(ask(capacity.plus(situation.step)).verdict).toBe("rejected");
    }),
    SEEDED,
  );
});

test("a resized purchase is in whole steps, smaller than asked, and inside every limit", async () => {
  const size = await openSizer("resize");
  fc.assert(
    fc.property(situations, fc.integer({ min: 1, max: 500 }), (situation, asked) => {
      const { price, cash, step, feeBps, limits } = situation;
      const held = dec(situation.held).abs();
      const { verdict, plan } = size({ ...situation, side: "buy", held: text(held) }).ask(asked);
      fc.pre(verdict === "resized");
      const qty = dec(plan.terms.qty);
      const position = held.plus(qty);
      const figures = {
        cash: qty.times(price).times(dec(feeBps).div(10_000).plus(1)),
        maxOrderNotional: qty.times(price),
        maxPositionQty: position,
        maxPositionNotional: position.times(price),
        maxConcentrationPct: position.times(price).times(100).div(held.times(price).plus(cash)),
      };
      expect(Object.entries({ ...limits, cash }).filter(([key, limit]) => figures[key]?.gt(limit))).toEqual([]);
      expect(qty.gt(0) && qty.lt(asked) && qty.mod(step).eq(0)).toBe(true);
    }),
    SEEDED,
  );
});
