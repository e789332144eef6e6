// @module-tag slow
import { expect, test } from "vitest";
import { runScenario } from "@/lib/features/fixtures/scenarios/run-scenario";
import { loadGateScenarios } from "./gate-scenarios";
import { throughFeed } from "./through-feed";

test.each(await loadGateScenarios())("through the feed: $title", async (scenario) => {
  const { failures } = await runScenario(scenario, { venue: throughFeed });
  expect(failures.map(({ message }) => message)).toEqual([]);
});
