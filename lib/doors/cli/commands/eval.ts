import { type Command, Option } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { decodeText } from "@/lib/core/decode-text";
import { describeProblems, problemsOf, refusal } from "@/lib/core/errors";
import {
  type CaseSource,
  DEFAULT_CASES,
  DEFAULT_SEED,
  describeRate,
  type EvaluationOptions,
  type EvaluationProgress,
  type EvaluationReport,
  type EvaluationSection,
  evaluationOptionsSchema,
  MAX_CASE_FILE_BYTES,
  SYSTEMS,
} from "@/lib/features/research/evaluation/report";
import { runEvaluation } from "@/lib/features/research/evaluation/run";
import { PROVIDERS } from "@/lib/features/research/models/choice";
import type { Cli } from "../common/context";
import { readInputFile } from "../common/files";
import { modelOf, numberOf } from "../common/options";
import { paragraphs, table } from "../common/terminal";

interface EvalFlags {
  seed?: string;
  cases?: string;
  decision?: string;
  model?: string;
  baseUrl?: string;
  agentUrl?: string;
}

const FLAG_OF_FIELD: Record<string, string> = {
  seed: "--seed",
  cases: "--cases",
  id: "--decision",
  model: "--model",
  baseUrl: "--base-url",
  url: "--agent-url",
};

function agentOf(flags: EvalFlags): object | undefined {
  if (flags.agentUrl !== undefined) return { kind: "url", url: flags.agentUrl };
  const model = modelOf(flags);
  return model && { kind: "model", ...model };
}

async function sourceOf(file: string | undefined, { seed, cases, decision }: EvalFlags): Promise<Partial<CaseSource>> {
  const generated = { seed: numberOf(seed), cases: numberOf(cases) };
  if (file === undefined)
    return decision === undefined ? { kind: "seed", ...generated } : { kind: "decision", id: decision, ...generated };
  if ((seed ?? cases ?? decision) !== undefined)
    throw refusal("invalid_input", "A file holds its own cases: leave out --seed, --cases and --decision.");
  return { kind: "file", name: file, text: decodeText(await readInputFile(file, MAX_CASE_FILE_BYTES)) };
}

async function optionsOf(file: string | undefined, flags: EvalFlags): Promise<EvaluationOptions> {
  const parsed = evaluationOptionsSchema.safeParse({ source: await sourceOf(file, flags), agent: agentOf(flags) });
  if (parsed.success) return parsed.data;
  const problems = problemsOf(parsed.error).map(({ path, message }) => ({
    path: [FLAG_OF_FIELD[String(path[1])] ?? "FILE"],
    message,
  }));
  throw refusal("invalid_input", describeProblems(problems));
}

function describeSection({ kind, title, about, columns, measures }: EvaluationSection): string {
  const rows = measures.map(({ label, rates }) => [label, ...SYSTEMS.map((system) => describeRate(rates[system]))]);
  return `${kind === "stage" ? "Stage" : "Arm"}: ${title}\n${about}\n${table(["", ...SYSTEMS.map((system) => columns[system])], rows)}`;
}

function describe({ source, agent, cases, sections, misses, missCount, notes }: EvaluationReport): string {
  const rows = misses.map((miss) => [miss.case, miss.item, miss.expected, miss.got]);
  const listed = missCount > misses.length ? `the first ${misses.length} of ${missCount}` : missCount;
  return paragraphs(
    `${source}. Memory cases: ${cases.memory}. Claims cases: ${cases.claims}.\n${agent.label}, asked ${agent.calls} times.`,
    ...sections
      .filter(({ measures }) => measures.some(({ rates }) => SYSTEMS.some((system) => rates[system].of > 0)))
      .map(describeSection),
    missCount > 0 && `Where Countersign differs from the label (${listed})\n${table(["Case", "Item", "Label", "Got"], rows)}`,
    notes.join("\n"),
  );
}

async function run(cli: Cli, file: string | undefined, flags: EvalFlags): Promise<void> {
  const options = await optionsOf(file, flags);
  const onProgress = ({ done, total }: EvaluationProgress): void => cli.note(`Case ${done} of ${total}`);
  const context = { actor: COMMAND_LINE, env: cli.env, ...(options.agent.kind !== "scripted" && { onProgress }) };
  const report = await (options.source.kind === "decision"
    ? cli.withDesk(({ db }) => runEvaluation(options, { ...context, db }))
    : runEvaluation(options, context));
  cli.report({ json: report, text: describe(report) });
}

export function define(command: Command, cli: Cli): void {
  command
    .option("--seed <n>", `for generated cases (default: ${DEFAULT_SEED})`)
    .option("--cases <n>", `how many to generate of each type (default: ${DEFAULT_CASES})`)
    .option("--decision <id>", "build the cases from this decision's trace")
    .option("--model <provider/name>", `ask a model in place of the scripted agent; providers: ${PROVIDERS.join(", ")}`)
    .option("--base-url <url>", "the address of an OpenAI-compatible provider")
    .addOption(new Option("--agent-url <url>", "ask your own agent").conflicts(["model", "baseUrl"]))
    .action((file: string | undefined, flags: EvalFlags) => run(cli, file, flags));
}
