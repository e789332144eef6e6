import { expect, test } from "vitest";
import { runScenario } from "./run-scenario";
import { loadGateScenarios } from "./testing/gate-scenarios";
import { throughFeed } from "./testing/through-feed";

test.each(await loadGateScenarios())("through the feed: $title", async (scenario) => {
  const { failures } = await runScenario(scenario, { venue: throughFeed });
  expect(failures.map(({ message }) => message)).toEqual([]);
});
