import { randomInt } from "node:crypto";
import { Document, isMap, visit } from "yaml";
import { dec, text } from "@/lib/core/decimal";
import { isRefusal, refusal } from "@/lib/core/errors";
import type { FixtureSource, Outcome } from "@/lib/queries/fixture-source";
import { runScenario } from "../run-scenario";
import { readScenarios } from "../scenario-file";
import { disguiseAt, type Scale } from "./disguise";
import { amountsIn } from "./leaks";
import { writeScenario } from "./write-scenario";

export interface SavedFixture extends Outcome {
  yaml: string;
  /** Nothing could be rounded, so whoever knows one real amount can work out the others. */
  exact: boolean;
}

/** A whole number from `least` up to, and not including, `most`. */
export type Draw = (least: number, most: number) => number;

/** The coarsest that still gives the verdict is the one handed over. */
const DIGITS = [3, 4, 6, null];
const MAX_DRAWS = 50;
const MAX_STEPS = 1000;

const ABOUT = "Made from a recorded decision, with invented names, amounts and past. Passing means that the verdict is the same.";
const EXACT = "Its amounts are in exact proportion to the real ones.";

/** Drawn afresh and never kept: a scale derived from the decision could be derived again by a reader. */
const drawScale = (draw: Draw, digits: number | null): Scale => ({
  price: text(dec(draw(1100, 9000)).div(10_000)),
  qty: text(dec(draw(1100, 9000)).div(100)),
  filler: draw(11, 100),
  digits,
});

function withoutRealAmounts(source: FixtureSource, draw: Draw, digits: number | null): Record<string, unknown> | null {
  const real = new Set(amountsIn(source));
  const { now, mandate } = source.proposal.input;
  const symbols = new Set([...mandate.symbols, ...Object.keys(now.market.quotes)]);
  const about = digits === null ? `${ABOUT} ${EXACT}` : ABOUT;
  for (let attempt = 0; attempt < MAX_DRAWS; attempt++) {
    const scenario = writeScenario(source, disguiseAt(drawScale(draw, digits), symbols), about);
    if (!amountsIn(scenario).some((amount) => real.has(amount))) return scenario;
  }
  return null;
}

function yamlOf(scenario: Record<string, unknown>): string {
  const document = new Document(scenario, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_key, { key, value }, path) {
      // A step or a symbol takes one line, and a mandate one line for each rule.
      if (path.length > 3 && isMap(value)) value.flow = !value.has("set") && String(key) !== "set";
    },
  });
  return document.toString({ lineWidth: 0 });
}

const worded = (verdict: unknown, codes: unknown): string =>
  `${verdict}${Array.isArray(codes) && codes.length > 0 ? ` (${codes.join(", ")})` : ""}`;

/** Null if the file passes. */
async function faultOf(yaml: string): Promise<string | null> {
  try {
    for (const scenario of readScenarios(yaml, "the fixture")) {
      if (scenario.steps.length > MAX_STEPS) return `it needs more than the limit of ${MAX_STEPS} steps`;
      const step = (await runScenario(scenario)).steps.find(({ passed }) => !passed);
      if (!step) continue;
      const { expected, actual, kind } = step;
      if (!expected || actual.error) return `its ${kind} step fails: ${actual.message ?? "the gate reported a fault"}`;
      return `it gives ${worded(actual.verdict, actual.codes)} where the record has ${worded(expected.verdict, expected.codes)}`;
    }
    return null;
  } catch (error) {
    if (isRefusal(error)) return error.message;
    throw error;
  }
}

function likelyCause({ proposal: { input } }: FixtureSource): string {
  if (input.byOperator) return " An operator made this decision, and a scenario proposes only as an agent.";
  if (input.notJudged.length > 0) return " This account leaves some rules unjudged, and a scenario judges them all.";
  if (!input.now.venue.reduceOnly || input.now.venue.linkedLegs) return " Its venue has limits that the paper venue lacks.";
  return "";
}

/** Turns a decision into a scenario file, and runs that file. One that does not give the same verdict and codes is refused. */
export async function saveFixture(source: FixtureSource, draw: Draw = randomInt): Promise<SavedFixture> {
  let fault: string | null = "every scale that was tried left one of the real amounts in it";
  for (const digits of DIGITS) {
    const scenario = withoutRealAmounts(source, draw, digits);
    if (!scenario) continue;
    const yaml = yamlOf(scenario);
    fault = await faultOf(yaml);
    if (fault === null) return { ...source.outcome, yaml, exact: digits === null };
  }
  const reason = fault.replace(/\.$/, "");
  throw refusal(
    "invalid_input",
    `No fixture was saved, because it would not reproduce this decision: ${reason}.${likelyCause(source)}`,
  );
}
