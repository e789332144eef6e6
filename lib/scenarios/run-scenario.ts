import { isRefusal, messageOf } from "@/lib/core/errors";
import { msOf } from "@/lib/core/time";
import { setHolding } from "@/lib/gate/set-holding";
import { isMap, type Mismatch, mismatchesOf } from "./match";
import type { Scenario, Step } from "./scenario-file";
import type { OpenScenarioVenue } from "./scenario-venue";
import { IN_MEMORY, OPERATOR, openStage, type Stage } from "./stage";

const MAX_VALUE_SHOWN = 400;

export interface Failure extends Mismatch {
  file: string;
  scenario: string;
  /** Counting from 1. */
  step: number;
  line: number;
  /** All of the above, in one line. */
  message: string;
}

export interface StepResult {
  step: number;
  kind: string;
  line: number;
  passed: boolean;
  expected: Result | null;
  actual: Result;
  /** Of the decisions that the step made or read. */
  decisionIds: string[];
}

export interface ScenarioResult extends Pick<Scenario, "title" | "about" | "tags" | "file"> {
  /** Of the scenario's database. */
  location: string;
  passed: boolean;
  failures: Failure[];
  steps: StepResult[];
}

export interface ScenarioOptions {
  /** A new database, which is kept. In memory by default. */
  location?: string;
  /** Where its decisions' links point. */
  publicUrl?: string;
  /** The paper venue by default. */
  venue?: OpenScenarioVenue;
}

export type Result = Record<string, unknown>;

const errorResult = (error: unknown): Result => ({
  error: isRefusal(error) ? error.code : "internal_error",
  message: messageOf(error),
});

export async function setUp({ desk: { gate }, venue }: Stage, scenario: Scenario): Promise<void> {
  for (const [symbol, quote] of Object.entries(scenario.symbols)) await venue.controls().setQuote({ symbol, ...quote });
  for (const [id, { entries, ...terms }] of Object.entries(scenario.accounts)) {
    await venue.openAccount(OPERATOR, { id, ...terms, evidence: "simulation" });
    for (const [symbol, since] of Object.entries(entries)) await setHolding(gate, OPERATOR, { account: id, symbol, since });
  }
}

async function runMoves(stage: Stage, step: Pick<Step, "parallel" | "moves">): Promise<Result[]> {
  const run = ({ run, account }: Step["moves"][number]): Promise<Result> =>
    run(stage, account).then((result) => (isMap(result) ? result : {}), errorResult);
  if (step.parallel) return Promise.all(step.moves.map(run));
  const results: Result[] = [];
  for (const move of step.moves) {
    results.push(await run(move));
    await stage.desk.gate.idle();
  }
  return results;
}

/** Runs a step until the gate is idle. If it crashed, the gate is started again, and nobody hears what it would have said. */
export async function playStep(stage: Stage, step: Pick<Step, "parallel" | "moves">): Promise<Result[]> {
  const results = await runMoves(stage, step);
  await stage.desk.gate.idle();
  if (!stage.wire.crashed) return results;
  stage.wire.recover();
  stage.faults.length = 0;
  await stage.restart();
  return [{ crashed: true }];
}

function tally(results: readonly Result[], field: string): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { [field]: value } of results) if (typeof value === "string") counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/** A repeated step's refusals are part of its count once it has an `expect`. A fault in the gate never is. */
function unexpectedError(step: Step, results: readonly Result[]): Result | undefined {
  const expectsRefusals = step.expect !== undefined && (step.repeated || "error" in step.expect);
  return results.find(({ error }) => error === "internal_error" || (error !== undefined && !expectsRefusals));
}

async function runStep(stage: Stage, step: Step): Promise<{ actual: Result; mismatches: Mismatch[]; decisionIds: string[] }> {
  const results = await playStep(stage, step);
  const actual = step.repeated ? { verdicts: tally(results, "verdict"), errors: tally(results, "error") } : (results[0] ?? {});
  const decisionIds = [...new Set(results.filter((result) => "verdict" in result).map((decision) => String(decision.id)))];
  const error = stage.faults.splice(0).map(errorResult)[0] ?? unexpectedError(step, results);
  if (error) return { actual, decisionIds, mismatches: [{ path: "", expected: step.expect ?? "no error", actual: error }] };
  return { actual, decisionIds, mismatches: step.expect ? mismatchesOf(step.expect, actual) : [] };
}

function shown(value: unknown): string {
  const json = JSON.stringify(value);
  return json.length > MAX_VALUE_SHOWN ? `${json.slice(0, MAX_VALUE_SHOWN)}…` : json;
}

function failureOf({ file, title }: Scenario, { kind, line }: Step, step: number, mismatch: Mismatch): Failure {
  const place = `${file}, line ${line}: "${title}", step ${step} (${kind})`;
  const message = `${place}: ${mismatch.path || "result"}: expected ${shown(mismatch.expected)}, actual ${shown(mismatch.actual)}`;
  return { file, scenario: title, step, line, ...mismatch, message };
}

/** Runs every step, also after one has failed. */
export async function runScenario(
  scenario: Scenario,
  { location = IN_MEMORY, publicUrl = "http://localhost", venue }: ScenarioOptions = {},
): Promise<ScenarioResult> {
  const stage = await openStage(location, msOf(scenario.start), publicUrl, venue);
  const steps: StepResult[] = [];
  const failures: Failure[] = [];
  try {
    await setUp(stage, scenario);
    for (const [index, step] of scenario.steps.entries()) {
      const { actual, mismatches, decisionIds } = await runStep(stage, step);
      steps.push({
        step: index + 1,
        kind: step.kind,
        line: step.line,
        passed: mismatches.length === 0,
        expected: step.expect ?? null,
        actual,
        decisionIds,
      });
      failures.push(...mismatches.map((mismatch) => failureOf(scenario, step, index + 1, mismatch)));
    }
  } finally {
    await stage.desk.close();
    await stage.venue.close?.();
  }
  const { title, about, tags, file } = scenario;
  return { title, about, tags, file, location, passed: failures.length === 0, failures, steps };
}
