import { basename } from "node:path";
import { z } from "zod";
import { type Actor, onlyAccountOf } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { accountIdSchema, proseSchema } from "@/lib/core/names";
import { operation, WRITES } from "@/lib/doors/operations/operation";
import { readRun } from "@/lib/features/research/runs/read-runs";
import type { ValidationResult } from "@/lib/features/research/runs/validate-worker";
import {
  fileOptionsSchema,
  MAX_VALIDATION_BYTES,
  type ValidationRequest,
  validateOptionsSchema,
} from "@/lib/features/research/validate/request";
import { readSharedFile } from "@/lib/features/research/validate/shared-file";
import { DISCLAIMER } from "@/lib/features/research/validate/validate";
import { TEST_VERDICTS } from "@/lib/features/research/validate/verdict";
import { optional, strategy } from "./fields";

const input = z.strictObject({
  content: optional(proseSchema(MAX_VALIDATION_BYTES)).describe(
    "The file's text: a table of returns, or a QuantConnect result or trade list.",
  ),
  file_path: optional(z.string().min(1).max(1024)).describe("Only a file in the server's `strategies` folder."),
  format: z
    .enum(["quantconnect", "returns", "trades"])
    .default("quantconnect")
    .describe("`trades` judges the account's closed trades. A file's format is told from its content."),
  account: optional(accountIdSchema),
  currency: optional(proseSchema(20)),
  strategy_name: optional(z.union([z.literal(""), strategy])).describe("With `trades`, only this strategy's."),
  num_strategies: validateOptionsSchema.shape.trials.describe("Every strategy and setting that you tried, this one included."),
  periods_per_year: optional(validateOptionsSchema.shape.periodsPerYear),
  column: optional(fileOptionsSchema.shape.column),
  variants: optional(z.boolean()).describe("Each column is a strategy that was tried."),
  values: optional(fileOptionsSchema.shape.values),
});
const test = z.looseObject({ verdict: z.enum(TEST_VERDICTS) });

async function sourceOf(given: z.output<typeof input>, actor: Actor, dataDir: string): Promise<ValidationRequest["source"]> {
  const { content, file_path: path, format, column, variants, values, currency } = given;
  if ([content !== undefined, path !== undefined, format === "trades"].filter(Boolean).length !== 1)
    throw refusal("invalid_input", 'Give one of content, file_path, or the format "trades".');
  const file = { kind: "file", column, variants, values } as const;
  if (content !== undefined) return { ...file, name: given.strategy_name || "content", text: content };
  if (path !== undefined) {
    const bytes = await readSharedFile(dataDir, path, MAX_VALIDATION_BYTES);
    return { ...file, name: basename(path), text: bytes.toString("base64"), encoding: "base64" };
  }
  const account = given.account ?? onlyAccountOf(actor);
  if (account === undefined) throw refusal("invalid_input", "account: name the account whose trades to judge.");
  return { kind: "account", account, strategy: given.strategy_name || undefined, currency };
}

const snakeCased = (value: object): Record<string, unknown> =>
  JSON.parse(JSON.stringify(value), (_, part: unknown) =>
    typeof part === "object" && part !== null && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).map(([key, field]) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), field]))
      : part,
  );
const shown = <Test extends { verdict: string }>(result: Test): Pick<Test, "verdict"> => ({
  ...snakeCased(result),
  verdict: result.verdict,
});

export const validateStrategy = operation({
  permission: "propose",
  mcp: {
    name: "validate_strategy",
    title: "Validate a strategy",
    description: "Tests a strategy's results against luck. Give an honest `num_strategies`: the verdict is worthless without it.",
    annotations: WRITES,
  },
  input,
  output: z.object({
    run_id: z.string(),
    strategy_name: z.string(),
    format: z.string(),
    verdict: z.enum(["PASS", "CAUTION", "FAIL"]),
    tests: z.object({
      dsr: test.extend({ dsr: z.number().describe("A probability. 0.95 passes."), p_value: z.number() }),
      walk_forward: test,
      regime: test,
      cpcv: test,
    }),
    stats: z.record(z.string(), z.unknown()),
    notes: z.array(z.string()),
    disclaimer: z.string(),
  }),
  async run({ config, research, desk, clock, actor }, input) {
    const source = await sourceOf(input, actor, config.dataDir);
    const request: ValidationRequest = { source, trials: input.num_strategies, periodsPerYear: input.periods_per_year };
    const id = await research.start(actor, { kind: "validation", request });
    await research.ended(id);
    const { result, summary } = await readRun<unknown, ValidationResult>(desk.db, actor, { id, nowMs: clock.nowMs() });
    if (!result) throw refusal("state_unavailable", `Run ${id} did not finish: ${summary}`);
    const { deflation, walkForward, regimes, crossValidation } = result.tests;
    return {
      run_id: id,
      strategy_name: input.strategy_name || result.name,
      format: result.format,
      verdict: result.verdict,
      tests: {
        dsr: { ...shown(deflation), dsr: deflation.deflated, p_value: 1 - deflation.deflated },
        walk_forward: shown(walkForward),
        regime: shown(regimes),
        cpcv: shown(crossValidation),
      },
      stats: { ...snakeCased(result.stats), unit: result.unit, evidence: result.evidence },
      notes: result.notes,
      disclaimer: DISCLAIMER,
    };
  },
});
