// @module-tag slow
import { expect, onTestFinished, test } from "vitest";
import type { Actor } from "@/lib/core/actor";
import { FAKE_KEY, startFakeProvider } from "@/testing/fakes/fake-provider";
import { ALWAYS_LONG, fileOf, openLab, risingBars } from "@/testing/support/research-runs";
import type { Bars } from "../bars/bar";
import { sliceBars } from "../bars/columns";
import { randomWalk } from "../bars/synthetic";
import type { EvolutionResult } from "../evolution/types";
import type { BacktestResult } from "./backtest-worker";
import { cardOf } from "./card";
import { performRun } from "./perform-run";
import { listRuns, readRun } from "./read-runs";
import { cancelRun, RUN_LEASE_MS, recordRun, reopenRun } from "./record-run";
import type { RunEnvironment } from "./worker";

const walk = randomWalk({ seed: 3, bars: 1500 });
const evolution = (bars: Bars, seed = 1) =>
  ({ kind: "evolution", request: { bars: fileOf(bars), settings: { generations: 4, populationSize: 20, seed } } }) as const;
const evolved = async (environment: RunEnvironment, bars: Bars, seed?: number) =>
  (await performRun(environment, evolution(bars, seed))).result as EvolutionResult;
async function tested(environment: RunEnvironment, bars: Bars, useHoldout = false) {
  const request = { bars: fileOf(bars), candidate: ALWAYS_LONG, useHoldout };
  return (await performRun(environment, { kind: "backtest", request })).result as BacktestResult;
}

test("trials add up over overlapping windows, other spellings and renamed files, and not over other data", {
  tags: "slow",
}, async () => {
  const environment = await openLab();
  const early = sliceBars(walk, { from: 0, to: 800 });
  const { trials } = await evolved(environment, early);
  expect(trials).toBeGreaterThan(20);

  expect((await tested(environment, sliceBars(walk, { from: 800, to: 1500 }))).totalTrials).toBe(1);
  expect((await tested(environment, randomWalk({ seed: 4, bars: 800, symbol: "OTHER" }))).totalTrials).toBe(1);
  expect((await tested(environment, { ...early, symbol: "RENAMED" })).totalTrials).toBe(trials + 1);
  expect((await tested(environment, { ...walk, symbol: "SYN/TH" })).totalTrials).toBe(trials + 2);
});

test("a holdout that let a strategy graduate is closed to every later run", async () => {
  const environment = await openLab();
  expect((await evolved(environment, risingBars())).graduated).not.toEqual([]);

  const second = await evolved(environment, risingBars(), 2);
  expect(second).toMatchObject({ graduated: [], holdoutOpened: false });
  expect(second.finalists[0]).toMatchObject({ verdict: "holdout_spent", holdout: null });
  expect((await tested(environment, risingBars(), true)).holdout).toBeNull();
});

test("of runs that reach one holdout together, one gets it", async () => {
  const environment = await openLab();
  const runs = await Promise.all([1, 2, 3].map(() => performRun(environment, evolution(risingBars()))));
  const opened = runs.map(({ result }) => (result as EvolutionResult).holdoutOpened);
  expect(opened.filter(Boolean)).toHaveLength(1);
  expect(runs.map((run) => cardOf(run).trials.holdoutOpened)).toEqual(opened);
});

test("a backtest leaves the holdout unspent, but bars that it has seen are no holdout for a shorter window", async () => {
  const environment = await openLab();
  expect((await tested(environment, walk)).holdout).toBeNull();
  expect((await tested(environment, walk, true)).holdout?.periods).toBe(450);

  const other = await openLab();
  await tested(other, walk);
  expect((await tested(other, sliceBars(walk, { from: 0, to: 1000 }), true)).holdout).toBeNull();
});

test("bars that a replay has played are no holdout, and those that it never reached still are", async () => {
  async function holdoutAfterReplay(bars: Bars, done: number) {
    const environment = await openLab();
    const recorder = await recordRun(environment.desk.gate, environment.actor, "replay", {
      label: "Replay",
      settings: { window: 10, every: 15 },
      bars,
    });
    await recorder.saveProgress({ done, total: 100 });
    return (await tested(environment, walk, true)).holdout;
  }
  expect(await holdoutAfterReplay(walk, 70)).toBeNull();
  expect(await holdoutAfterReplay(sliceBars(walk, { from: 0, to: 1000 }), 100)).not.toBeNull();
  expect(await holdoutAfterReplay(walk, 69)).not.toBeNull();
});

test("an interrupted run keeps its trials in the ledger, and resumes to the result of an unbroken one", async () => {
  const environment = await openLab();
  const controller = new AbortController();
  const stopped = await performRun({ ...environment, signal: controller.signal }, evolution(walk), ({ done }) => {
    if (done === 2) controller.abort();
  });
  expect(stopped).toMatchObject({ status: "interrupted", progress: { done: 2, total: 4 }, result: null });
  expect((await tested(environment, walk)).totalTrials).toBe(stopped.trials + 1);

  const seen: number[] = [];
  const resumed = await performRun(environment, { resume: stopped.id }, ({ done }) => seen.push(done));
  const unbroken = await openLab();
  await tested(unbroken, walk);
  expect(seen).toEqual([2, 3, 4]);
  expect(resumed.result).toEqual(await evolved(unbroken, walk));
  await expect(performRun(environment, { resume: stopped.id })).rejects.toThrow("is done, so there is nothing to resume");
});

test("a run that is cancelled while it works stays cancelled", async () => {
  const environment = await openLab();
  const run = await performRun(environment, evolution(walk), ({ runId, done }) => {
    if (done === 1) void cancelRun(environment.desk.gate, environment.actor, runId);
  });
  expect(run).toMatchObject({ status: "cancelled", summary: "Cancelled by command line.", result: null });
});

test("a silent run can be resumed once its lease is over, and then its first worker stores nothing", async () => {
  let nowMs = 0;
  const { desk, actor } = await openLab({ nowMs: () => nowMs });
  const first = await recordRun(desk.gate, actor, "replay", { label: "Silent", settings: {} });
  await expect(reopenRun(desk.gate, actor, first.runId)).rejects.toThrow("is running");

  nowMs = RUN_LEASE_MS;
  expect(await listRuns(desk.db, actor, { nowMs })).toMatchObject([{ status: "interrupted" }]);
  await reopenRun(desk.gate, actor, first.runId);
  await expect(first.saveProgress({ done: 1, total: 1, state: "stale" })).rejects.toMatchObject({ code: "request_conflict" });
  expect(await readRun(desk.db, actor, { id: first.runId, nowMs })).toMatchObject({ status: "running", state: null });
});

test("a run about an account is hidden from those who cannot reach it, and only its author or an operator stops it", async () => {
  const { desk, actor } = await openLab();
  const { runId } = await recordRun(desk.gate, actor, "validation", { label: "A", settings: {}, account: "A" });
  const outsider: Actor = { name: "b", role: "operator", accounts: ["B"] };
  expect(await listRuns(desk.db, outsider, { nowMs: 0 })).toEqual([]);
  await expect(cancelRun(desk.gate, outsider, runId)).rejects.toMatchObject({ code: "not_found" });
  await expect(cancelRun(desk.gate, { name: "a", role: "agent", accounts: ["A"] }, runId)).rejects.toMatchObject({
    code: "forbidden",
  });
});

test("a request that is refused stores no run", async () => {
  const environment = await openLab();
  await expect(performRun(environment, evolution(sliceBars(walk, { from: 0, to: 50 })))).rejects.toThrow("at least 300 bars");
  const request = { bars: fileOf(walk), model: { provider: "anthropic", model: "m" } };
  await expect(performRun(environment, { kind: "evolution", request })).rejects.toThrow("Set ANTHROPIC_API_KEY");
  expect(await listRuns(environment.desk.db, environment.actor, { nowMs: 0 })).toEqual([]);
});

test("only an administrator picks a model; an agent gets the configured one, and a failed run resumes", async () => {
  let answer = "Not JSON.";
  const provider = await startFakeProvider(() => answer);
  onTestFinished(provider.close);
  const environment = await openLab();
  const agent: RunEnvironment = { ...environment, actor: { name: "bot", role: "agent", accounts: [] } };
  const model = { provider: "openai-compatible", model: "m", baseUrl: `${provider.url}/v1` };
  const order = { kind: "evolution", request: { bars: fileOf(walk), model, settings: { generations: 1 } } } as const;
  await expect(performRun(agent, order)).rejects.toThrow("roles admin;");

  Object.assign(environment.desk.env, {
    COUNTERSIGN_EVOLUTION_MODEL: "openai-compatible/m",
    COUNTERSIGN_EVOLUTION_MODEL_URL: model.baseUrl,
  });
  const failed = await performRun(agent, order);
  expect(failed).toMatchObject({ status: "failed", summary: expect.stringContaining("did not answer"), trials: 0 });

  Object.assign(environment.desk.env, { COUNTERSIGN_MODEL_API_KEY: FAKE_KEY });
  answer = JSON.stringify({ candidates: [ALWAYS_LONG] });
  expect(await performRun(agent, { resume: failed.id })).toMatchObject({
    status: "done",
    model: "openai-compatible/m",
    trials: 1,
  });
});
