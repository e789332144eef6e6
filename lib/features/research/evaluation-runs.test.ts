import { expect, onTestFinished, test } from "vitest";
import { OPERATOR } from "@/testing/support/desk";
import type { AgentChoice } from "./evaluation/report";
import { createEvaluationRuns } from "./evaluation-runs";

test.each<AgentChoice>([
  { kind: "url", url: "http://agent.invalid/" },
  { kind: "model", provider: "openai-compatible", model: "any", baseUrl: "http://model.invalid/v1" },
])("an operator cannot point an evaluation at a $kind", (agent) => {
  const runs = createEvaluationRuns({ nowMs: () => 0 });
  onTestFinished(runs.close);
  // The file holds no case, so that nothing would be called even if the check were gone.
  const source = { kind: "file", name: "empty.yaml", text: "" } as const;
  expect(() => runs.start({ kind: "own", database: { location: ":memory:" } }, OPERATOR, { source, agent })).toThrow(
    "roles admin;",
  );
  expect(runs.list(OPERATOR)).toEqual([]);
});
