// @module-tag slow
import { expect, test } from "vitest";
import { runScenario } from "@/lib/features/fixtures/scenarios/run-scenario";
import { ALPACA_DIFFERENCES } from "./alpaca-differences";
import { atFakeAlpaca } from "./at-fake-alpaca";
import { loadGateScenarios } from "./gate-scenarios";

const scenarios = await loadGateScenarios();
const differing = new Map(ALPACA_DIFFERENCES.flatMap(({ steps }) => Object.entries(steps)));

test.each(scenarios)("at the fake Alpaca: $title", async (scenario) => {
  const { failures } = await runScenario(scenario, { venue: atFakeAlpaca });
  const failedSteps = [...new Set(failures.map(({ step }) => step))];
  expect(failedSteps, failures.map(({ message }) => message).join("\n")).toEqual(differing.get(scenario.title) ?? []);
});

test("every listed difference names a scenario", () => {
  expect(scenarios.map(({ title }) => title)).toEqual(expect.arrayContaining([...differing.keys()]));
});
