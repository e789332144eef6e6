// @module-tag slow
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
  expect(Math.max(...Object.keys(expected).map(Number))).toBeLessThanOrEqual(scenario.steps.length);
  expect((await runScenario(scenario, { venue: atFakeAlpaca })).passed).toBe(false);
});
