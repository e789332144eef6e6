// @module-tag slow
import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { runScenario } from "@/lib/features/fixtures/scenarios/run-scenario";
import { EXPECTED_AT_ALPACA, withAlpacaExpectations } from "./alpaca-differences";
import { atFakeAlpaca } from "./at-fake-alpaca";
import { loadGateScenarios } from "./gate-scenarios";

const scenarios = await loadGateScenarios();

test.each(scenarios)("at the fake Alpaca: $title", async (scenario) => {
  const { failures } = await runScenario(withAlpacaExpectations(scenario), { venue: atFakeAlpaca });
  expect(failures.map(({ message }) => message)).toEqual([]);
});

test.each([...EXPECTED_AT_ALPACA])("the difference in '%s' names steps that exist, and is needed", async (title, expected) => {
  const scenario = scenarios.find((each) => each.title === title);
  if (!scenario) throw new Error("No scenario has this title.");
  expect(Math.max(...Object.keys(expected).map(Number).filter(Number.isInteger))).toBeLessThanOrEqual(scenario.steps.length);
  expect((await runScenario(scenario, { venue: atFakeAlpaca })).passed).toBe(false);
});

test("at most a fifth of the safety scenarios end otherwise at Alpaca", () => {
  const safety = scenarios.filter(({ file }) => basename(dirname(file)) === "safety");
  expect(safety.length).toBeGreaterThan(0);
  expect(safety.filter(({ title }) => EXPECTED_AT_ALPACA.has(title)).length).toBeLessThanOrEqual(safety.length / 5);
});
