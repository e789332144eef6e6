import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import type { McpRuntime } from "@/lib/doors/mcp/mcp-runtime";
import { defineTool } from "@/lib/doors/mcp/tool";
import { configuredModel } from "@/lib/features/research/evolution/configured-model";
import { settingsSchema } from "@/lib/features/research/evolution/settings";
import type { EvolutionRequest } from "@/lib/features/research/runs/requests";
import { optional } from "../fields";
import { MARKET_FIELDS, seed, WORKS } from "./arguments";
import { reportOf, reportSchema } from "./report";

/** The official clients give up on a call after 60 seconds. */
const MAX_WAIT_SECONDS = 45;
const MAX_RUNS_LISTED = 20;
const GRAVES_OF_ONE_RUN = 30;
const GRAVES_IN_A_LIST = 3;

const logSchema = z.object({ runs: z.array(reportSchema), total_runs: z.number() });

async function logOf(
  runtime: McpRuntime,
  actor: Actor,
  which: { id?: string; limit: number },
): Promise<z.output<typeof logSchema>> {
  const { runs, total } = await runtime.queries.run("readEvolutionLog", actor, { ...which, nowMs: runtime.clock.nowMs() });
  const graves = which.id === undefined ? GRAVES_IN_A_LIST : GRAVES_OF_ONE_RUN;
  return { runs: runs.map((run) => reportOf(run, runtime.publicUrl(), graves)), total_runs: total };
}

export const evolveStrategy = defineTool({
  ...WORKS,
  name: "evolution_evolve_strategy",
  title: "Evolve trading rules",
  description:
    "Generates, backtests, selects and mutates rules. One graduates only if it beats the luck of every trial ever run on " +
    "these bars and then passes a holdout that is used once, so running it again makes graduating harder. Usually nothing " +
    'graduates. If `status` is "running", follow it with evolution_get_log.',
  input: z.strictObject({
    ...MARKET_FIELDS,
    generations: settingsSchema.shape.generations.unwrap().default(3),
    population_size: settingsSchema.shape.populationSize.unwrap().default(10),
    seed,
    wait_seconds: z.number().min(0).max(MAX_WAIT_SECONDS).default(MAX_WAIT_SECONDS).describe("How long to wait for its end."),
  }),
  output: reportSchema,
  async handle(runtime, { actor, input: { symbol, timeframe, days, generations, population_size, seed, wait_seconds } }) {
    const request: EvolutionRequest = {
      bars: { kind: "binance", symbol, timeframe, days },
      settings: { generations, populationSize: population_size, seed },
      model: configuredModel(runtime.desk.env),
    };
    const waited = delay(wait_seconds * 1000, undefined, { ref: false });
    const id = await runtime.research.start(actor, { kind: "evolution", request });
    await Promise.race([runtime.research.ended(id), waited]);
    return reportSchema.parse((await logOf(runtime, actor, { id, limit: 1 })).runs[0]);
  },
});

export const getLog = defineTool({
  name: "evolution_get_log",
  title: "List evolutions",
  description:
    "Gives the stored evolutions, newest first, with those still running. `run_id` gives one, with more of its graveyard.",
  permission: "read",
  annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: z.strictObject({
    run_id: optional(z.string().min(1).max(80)),
    limit: z.number().int().min(1).max(MAX_RUNS_LISTED).default(10),
  }),
  output: logSchema,
  handle: (runtime, { actor, input: { run_id, limit } }) => logOf(runtime, actor, { id: run_id, limit }),
});
