// @module-tag slow
import { expect, test } from "vitest";
import { loadSimulator } from "../bundle";
import { readRun, runText } from "./run-text";
import { play, simulate } from "./simulate";

const STEPS = 150;

test.each([1, 2, 3])(
  "seed %i breaks no rule of a group, in a run that meets its limits",
  async (seed) => {
    const { violation, played, reached } = await simulate(seed, STEPS);

    expect(violation).toBeNull();
    expect(played).toHaveLength(STEPS);
    expect(reached["entries sent"]).toBeGreaterThan(0);
    expect(Object.keys(reached).filter((path) => /^entries stopped by group_\w+_exposure/.test(path))).not.toEqual([]);
    expect(reached["group readings checked"]).toBeGreaterThan(0);
  },
  120_000,
);

test("a saved run gives the same log again, though two gates race in it", async () => {
  const run = await simulate(4, 60);
  const { opening, steps } = readRun(runText("Seed 4", run));

  expect((await play(opening, () => steps.values())).hash).toBe(run.hash);
}, 120_000);

test.each([
  ["group-guard", "within_group_limits"],
  ["group-freshness", "unknown_is_not_zero"],
  ["group-latch", "group_latch"],
  ["close-once", "gate_closes"],
  ["group-transfers", "figures_right"],
] as const)(
  "without %s, the simulator fails on %s",
  async (safeguard, invariant) => {
    const { group } = await loadSimulator(safeguard);

    const broken: (string | undefined)[] = [];
    for (let seed = 1; seed <= 20 && !broken.includes(invariant); seed++)
      broken.push((await group.simulate(seed, STEPS)).violation?.invariant);

    expect(broken).toContain(invariant);
  },
  240_000,
);
