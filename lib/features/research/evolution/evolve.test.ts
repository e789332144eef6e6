// @module-tag slow
import { expect, test } from "vitest";
import { withOtherFuture } from "@/testing/support/other-future";
import { plantEdge } from "@/testing/support/planted-edge";
import { randomWalk } from "../bars/synthetic";
import { type EvolveInput, evolve } from "./evolve";
import { seededSearch } from "./seeded-search";
import { evolutionSettingsSchema } from "./settings";
import type { EvolutionState, GenerationRequest } from "./types";

const planted = plantEdge(2, 17_520, 6);
const settings = evolutionSettingsSchema.parse({ generations: 8, populationSize: 40 });
const run = (input: Partial<EvolveInput> = {}) =>
  evolve({ bars: planted.bars, settings, prior: { trials: 0, holdoutUsed: false }, ...input });
const toldTheRule = { generator: () => ({ candidates: [planted.rule] }) };

test("the seeded search finds a planted edge", async () => {
  const { graduated, trials, holdoutOpened } = await run();
  expect({ trials, holdoutOpened }).toEqual({ trials: 320, holdoutOpened: true });
  expect(graduated[0]?.candidate.entry_condition.conditions).toContainEqual({ field: "day_of_week", op: "in", value: [1] });
  expect(graduated[0]?.equity.at(-1)?.timeMs).toBe(planted.bars.openTimeMs.at(-1));
});

test("on noise the best rule looks good, is put down to luck, and the holdout stays closed", async () => {
  const result = await run({ bars: randomWalk({ seed: 5, bars: 17_520 }) });
  expect(result.finalists[0]?.searched.sharpe).toBeGreaterThan(0.5);
  expect(result).toMatchObject({ graduated: [], holdoutOpened: false });
  expect(result.graveyard[0]).toMatchObject({ reason: "explained_by_luck", detail: expect.stringContaining("after 320 trials") });
});

test("earlier trials count against a rule", async () => {
  const alone = await run(toldTheRule);
  const late = await run({ ...toldTheRule, prior: async () => ({ trials: 1e15, holdoutUsed: false }) });
  expect([alone.totalTrials, alone.finalists[0]?.verdict]).toEqual([1, "graduated"]);
  expect([late.totalTrials, late.finalists[0]?.verdict]).toEqual([1e15 + 1, "explained_by_luck"]);
});

test("a holdout that has been used is not opened again", async () => {
  const result = await run({ ...toldTheRule, prior: { trials: 0, holdoutUsed: true } });
  expect(result).toMatchObject({ graduated: [], holdoutOpened: false, finalists: [{ verdict: "holdout_spent", holdout: null }] });
  expect(result.finalists[0]?.equity.at(-1)?.timeMs).toBeLessThan(result.segments.holdout.fromMs);
});

test("the holdout reaches neither the generator nor the search, and an edge that ends there fails", async () => {
  const watch = async (bars: typeof planted.bars) => {
    const seen: string[] = [];
    const generator = (request: GenerationRequest) => {
      seen.push(JSON.stringify(request));
      return seededSearch(request);
    };
    return { seen, result: await run({ bars, generator, onGeneration: (state) => seen.push(JSON.stringify(state)) }) };
  };
  const real = await watch(planted.bars);
  const other = await watch(withOtherFuture(planted.bars, real.result.segments.holdout.from, 77));
  expect(other.seen).toEqual(real.seen);
  expect(other.result.finalists.map(({ verdict }) => verdict)).toEqual(Array(3).fill("failed_holdout"));
});

test("a cancelled run resumes from its stored state to the same result", async () => {
  const controller = new AbortController();
  let stored = "";
  const onGeneration = (state: EvolutionState) => {
    stored = JSON.stringify(state);
    if (state.generations.length === 3) setImmediate(() => controller.abort(new Error("cancelled")));
  };
  await expect(run({ onGeneration, signal: controller.signal })).rejects.toThrow("cancelled");
  expect(JSON.parse(stored).generations).toHaveLength(3);
  expect(await run({ state: JSON.parse(stored) })).toEqual(await run());
});

test("repeats and malformed candidates are not trials, and failures reach the next generation", async () => {
  const { entry_condition } = planted.rule;
  const loser = { ...planted.rule, entry_condition: { ...entry_condition, direction: "short" } };
  const rare = {
    ...planted.rule,
    validity_conditions: { session: "asia" },
    entry_condition: { ...entry_condition, conditions: [{ field: "hour_utc", op: "eq", value: 14 }] },
  };
  const told: string[][] = [];
  const generator = ({ graveyard }: GenerationRequest) => {
    told.push(graveyard.map(({ reason }) => reason));
    return { candidates: [loser, { ...loser, name: "Again" }, "buy low", rare, planted.rule], tokens: 7 };
  };
  const result = await run({ generator, settings: { ...settings, generations: 2, populationSize: 4 } });
  expect(told).toEqual([[], ["too_few_trades", "lost_in_sample"]]);
  expect(result).toMatchObject({ trials: 2, tokens: 14, totalBuried: 2, finalists: [] });
  expect(result.generations[0]).toMatchObject({ tried: 2, skipped: 2, errors: [expect.stringContaining("Candidate 3")] });
});

test("too few bars are refused, and bars that never move give no finalist", async () => {
  await expect(run({ bars: randomWalk({ seed: 1, bars: 299 }) })).rejects.toThrow("at least 300 bars, and SYNTH has 299");
  const flat = await run({ bars: randomWalk({ seed: 1, bars: 300, timeframe: "1w", annualVolatility: 0 }) });
  expect(flat.finalists).toEqual([]);
});
