import fc from "fast-check";
import { expect, test } from "vitest";
import { plusDays } from "@/lib/core/time";
import { tradeWith } from "@/testing/support/memory";
import { memoryLayersOf } from "../layers/layers";
import { CALM, rank, scoreBelief, scoreTrades } from "./score";

const now = "2026-03-02T15:00:00.000Z";
const past = (id, r, regime, atrD1, days, confidence) =>
  tradeWith({ id, r, net: String(r * 100), context: { regime, atrD1 }, closedAt: plusDays(now, -days), confidence });
const EXAMPLE = [
  past("A", 2, "trending_up", 25, 10, 0.8),
  past("B", -1.5, "trending_up", 28, 45, 0.6),
  past("C", -0.5, "ranging", 40, 2, 0.5),
];
const asked = (order, mood = { drawdown: 0.1, consecutiveLosses: 3 }) => ({
  now,
  context: { regime: "trending_up", atrD1: 30 },
  order,
  mood,
});
const sixPlaces = (value) => Number(value.toFixed(6));
const ids = (ranked) => ranked.map(({ trade }) => trade.id).join("");

test("the worked example gives each of its factors and scores", () => {
  const scored = scoreTrades(EXAMPLE, asked("outcome"));
  expect(scored.map(({ components, score }) => [...Object.values(components), score].map(sixPlaces))).toEqual([
    [0.935031, 0.925277, 0.866025, 0.9, 1.09, 0.735017],
    [0.119203, 0.98952, 0.632456, 0.8, 0.94, 0.0561],
    [0.339244, 0.264993, 0.968246, 0.75, 0.94, 0.061365],
  ]);
  expect(ids(rank(scored, "outcome", 3))).toBe("ACB");
  expect(ids(rank(scored, "outcome", 1))).toBe("C");

  const lossesFirst = scoreTrades(EXAMPLE, asked("losses_first"));
  expect(lossesFirst.map(({ score }) => sixPlaces(score))).toEqual([0.046855, 0.440982, 0.127152]);
  expect(ids(rank(lossesFirst, "losses_first", 3))).toBe("BCA");
});

test("a deep drawdown lifts only big losses and big wins", () => {
  const pool = [-1.6, -1.5, 2, 2.1, null].map((r) => tradeWith({ r }));
  const scored = scoreTrades(pool, asked("outcome", { drawdown: 0.51, consecutiveLosses: 5 }));
  expect(scored.map(({ components }) => components.Aff)).toEqual([1.15, 1, 1, 1.09, 1]);
});

test("without R, a loss is weighed against results in its own currency", () => {
  const pool = [
    ...["-150", "100", "50", "0"].map((net) => tradeWith({ net })),
    ...["-15000", "10000", "5000"].map((net) => tradeWith({ net, currency: "JPY" })),
  ];
  const [dollars, , , even, yen] = scoreTrades(pool, asked("losses_first"));
  expect(dollars).toMatchObject({ loss: true, compared: [], components: { Loss: expect.closeTo(0.880797, 6), Sim: 0.5 } });
  expect(yen.components).toEqual(dollars.components);
  expect(even).toMatchObject({ loss: false, components: { Loss: 0.5 } });
});

test("a belief fades slowly, and counts for less while it drifts", () => {
  const [belief] = memoryLayersOf([tradeWith({ net: "1", r: 2, closedAt: plusDays(now, -180) })]).semantic;
  const { components } = scoreBelief(belief, asked("outcome", CALM));
  expect(components).toEqual({ Q: 0.75, Sim: 0.5, Rec: expect.closeTo(0.812252, 6), Conf: 0.875, Aff: 1 });
  expect(scoreBelief({ ...belief, drifting: true }, asked("outcome", CALM)).components.Conf).toBeCloseTo(0.7625, 9);
});

test("a fifth of any result is losses, if there are that many, and no more wins than that make way", () => {
  const pools = fc.array(fc.record({ score: fc.nat(1000), loss: fc.boolean() }), { maxLength: 60, size: "max" });
  const losses = (list) => list.filter(({ loss }) => loss).length;
  const holds = fc.property(pools, fc.integer({ min: 1, max: 40 }), (drawn, limit) => {
    const pool = drawn.map(({ score, loss }) => ({ score: loss ? score / 3 : score, loss }));
    const best = pool.toSorted((a, b) => b.score - a.score).slice(0, limit);
    const ranked = rank(pool, "outcome", limit);
    expect(ranked).toHaveLength(best.length);
    expect(losses(ranked)).toBe(Math.max(losses(best), Math.min(losses(pool), Math.ceil(best.length / 5))));
  });
  fc.assert(holds, { seed: 6 });
});
