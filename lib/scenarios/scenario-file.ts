import { DateTime } from "luxon";
import { z } from "zod";
import { decimalSchema, nonNegativeDecimal } from "@/lib/core/decimal";
import { type InputProblem, problemsOf, type Refusal, refusal } from "@/lib/core/errors";
import { mandateSchema } from "@/lib/core/mandate";
import { accountIdSchema, labelSchema, proseSchema, symbolSchema } from "@/lib/core/names";
import { iso } from "@/lib/core/time";
import { parseYamlDocument, readYamlDocuments, refuseDocument, type YamlDocument } from "@/lib/core/yaml-document";
import { FAULT_STEPS } from "./fault-steps";
import { GATE_STEPS } from "./gate-steps";
import { isMap } from "./match";
import { MEMORY_STEPS } from "./memory-steps";
import type { Move, StepKind } from "./step";
import { positionsSchema, quoteSchema, VENUE_STEPS } from "./venue-steps";

export const STEP_KINDS = new Map<string, StepKind>(
  Object.entries({ ...GATE_STEPS, ...VENUE_STEPS, ...FAULT_STEPS, ...MEMORY_STEPS }),
);

const MAX_TIMES = 1000;
/** In one file, counting each repeat. */
const MAX_MOVES = 20_000;

const timeSchema = z
  .string()
  .refine(
    (time) => /^\d{4}-\d\d-\d\d/.test(time) && DateTime.fromISO(time).isValid,
    "expected a time such as 2026-03-02T15:00:00Z",
  )
  .transform((time) => iso(DateTime.fromISO(time, { zone: "utc" }).toMillis()));

const accountSchema = z.strictObject({
  cash: decimalSchema,
  mandate: mandateSchema,
  venue: labelSchema.optional(),
  feeBps: nonNegativeDecimal.optional(),
  positions: positionsSchema.optional(),
  entries: z.record(symbolSchema, timeSchema).default({}),
});

const stepSchema = z.looseObject({
  expect: z.record(z.string(), z.unknown()).optional(),
  times: z.int().min(1).max(MAX_TIMES, `is above the limit of ${MAX_TIMES}`).optional(),
  parallel: z.boolean().optional(),
});

const scenarioSchema = z.strictObject({
  title: proseSchema(500).min(1),
  about: proseSchema(5000).optional(),
  tags: z.array(labelSchema).default([]),
  start: timeSchema.prefault("2026-03-02T15:00:00Z"),
  symbols: z.record(symbolSchema, quoteSchema).default({}),
  accounts: z
    .record(accountIdSchema, accountSchema)
    .refine((accounts) => Object.keys(accounts).length > 0, "needs at least one account"),
  steps: z.array(stepSchema).min(1, "needs at least one step"),
});

export interface Step {
  kind: string;
  line: number;
  expect: Record<string, unknown> | undefined;
  /** It has `times`, so its result is a count of its moves' results. */
  repeated: boolean;
  parallel: boolean;
  moves: (Move & { account: string })[];
}

export interface Scenario extends Omit<z.output<typeof scenarioSchema>, "steps"> {
  file: string;
  steps: Step[];
}

export function numbered(value: unknown, n: number): unknown {
  if (typeof value === "string") return value.replaceAll("{n}", String(n));
  if (Array.isArray(value)) return value.map((item) => numbered(item, n));
  return isMap(value)
    ? Object.fromEntries(Object.entries(value).map(([key, part]) => [numbered(key, n), numbered(part, n)]))
    : value;
}

function readStep(
  document: YamlDocument,
  index: number,
  written: z.output<typeof stepSchema>,
  accounts: readonly string[],
): Step {
  const refuse = (...problems: InputProblem[]): Refusal =>
    refuseDocument(
      document,
      problems.map(({ path, message }) => ({ path: ["steps", index, ...path], message })),
    );
  const { expect, times, parallel = false, ...rest } = written;
  const keys = Object.keys(rest);
  const stray = keys.find((key) => !STEP_KINDS.has(key));
  if (stray !== undefined)
    throw refuse({
      path: [stray],
      message: `unknown key. A step is one of ${[...STEP_KINDS.keys()].join(", ")}, with expect, times or parallel beside it`,
    });
  const [kind = "", second] = keys;
  const schema = STEP_KINDS.get(kind);
  if (!schema) throw refuse({ path: [], message: "names no step" });
  if (second !== undefined) throw refuse({ path: [second], message: `a second step beside ${kind}; begin it with a dash` });
  if (parallel && times === undefined) throw refuse({ path: ["parallel"], message: "needs times" });
  if (parallel && kind === "restart") throw refuse({ path: ["parallel"], message: "restarts cannot run at once" });

  const args = rest[kind] ?? {};
  const moves = Array.from({ length: times ?? 1 }, (_, repeat) => {
    const parsed = schema.safeParse(times === undefined ? args : numbered(args, repeat + 1));
    if (!parsed.success)
      throw refuse(...problemsOf(parsed.error).map(({ path, message }) => ({ path: [kind, ...path], message })));
    const account = parsed.data.account ?? accounts[0] ?? "";
    if (!accounts.includes(account)) throw refuse({ path: [kind, "account"], message: `the scenario has no account ${account}` });
    return { ...parsed.data, account };
  });
  return { kind, line: document.lineOf(["steps", index]), expect, repeated: times !== undefined, parallel, moves };
}

/** Checks every scenario of a file, so that none runs unless all can. */
export function readScenarios(source: Uint8Array | string, file: string): Scenario[] {
  const documents = readYamlDocuments(source, file);
  if (documents.length === 0) throw refusal("invalid_input", `${file}: the file holds no scenario.`);
  let moves = 0;
  return documents.map((document) => {
    const scenario = parseYamlDocument(scenarioSchema, document);
    for (const { times = 1 } of scenario.steps) moves += times;
    if (moves > MAX_MOVES)
      throw refuseDocument(document, [
        { path: ["steps"], message: `the file has more than the limit of ${MAX_MOVES} steps, counting repeats` },
      ]);
    const accounts = Object.keys(scenario.accounts);
    return { ...scenario, file, steps: scenario.steps.map((step, index) => readStep(document, index, step, accounts)) };
  });
}
