import type { Comparison, StepReport } from "@/lib/queries/fixture-runs";
import { isMap } from "./match";
import type { Failure, ScenarioResult, StepResult } from "./run-scenario";
import type { Scenario } from "./scenario-file";

const MAX_VALUE_SHOWN = 600;
const MAX_TRACES_A_STEP = 5;
const RESPONSE_KINDS = ["propose", "evaluate", "approve", "decline", "decision"];

function written(value: unknown): string {
  const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
  return text.length > MAX_VALUE_SHOWN ? `${text.slice(0, MAX_VALUE_SHOWN)}…` : text;
}

function leavesOf(expected: unknown, actual: unknown, path: string): Omit<Comparison, "passed">[] {
  if (!isMap(expected) || !isMap(actual) || Object.keys(expected).every((key) => key === "has" || key === "lacks")) {
    return [{ path, expected: written(expected), actual: written(actual) }];
  }
  return Object.entries(expected).flatMap(([key, part]) =>
    leavesOf(part, Object.hasOwn(actual, key) ? actual[key] : null, path ? `${path}.${key}` : key),
  );
}

function comparisonsOf({ expected, actual }: StepResult, failures: readonly Failure[]): Comparison[] {
  const whole = failures.find(({ path }) => path === "");
  if (whole) return [{ path: "", expected: written(whole.expected), actual: written(whole.actual), passed: false }];
  const leaves = expected ? leavesOf(expected, actual, "") : [];
  return leaves.map((leaf) => ({ ...leaf, passed: !failures.some(({ path }) => path === leaf.path) }));
}

/** Each step with only what it checked, which is small enough to store. */
export function reportSteps({ steps, failures }: ScenarioResult): StepReport[] {
  return steps.map((result) => {
    const { step, kind, line, passed, decisionIds } = result;
    const own = failures.filter((failure) => failure.step === step);
    return {
      step,
      kind,
      line,
      passed,
      comparisons: comparisonsOf(result, own),
      decisionIds: decisionIds.slice(0, MAX_TRACES_A_STEP),
    };
  });
}

/** The distinct verdicts that a scenario's steps expect, each with its reasons, such as "rejected (snapshot_expired)". */
export function expectedResponses({ steps }: Scenario): string[] {
  const responses = steps.flatMap(({ kind, expect }) => {
    if (!RESPONSE_KINDS.includes(kind) || typeof expect?.verdict !== "string") return [];
    const codes = [isMap(expect.codes) ? expect.codes.has : expect.codes].flat().filter(Boolean);
    return codes.length > 0 ? `${expect.verdict} (${codes.join(", ")})` : expect.verdict;
  });
  return [...new Set(responses)];
}
