import { type Command, Option } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { messageOf, refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { readInputFile } from "@/lib/doors/cli/common/files";
import { readMandateFile } from "@/lib/doors/cli/common/read-mandate-file";
import { table } from "@/lib/doors/cli/common/terminal";
import { PROVIDERS } from "@/lib/features/research/models/choice";
import type { ResearchRun } from "@/lib/features/research/runs/run";
import type { Desk } from "@/lib/gate/desk";
import { addBars } from "./bars";
import { barsOf, costsOf, type DataFlags, numberOf, performHere, withDataOptions } from "./run-options";

const MAX_CANDIDATE_BYTES = 64 * 1024;

interface EvolveFlags extends DataFlags {
  generations?: string;
  population?: string;
  seed?: string;
  model?: string;
  baseUrl?: string;
}

function modelOf({ model, baseUrl }: Pick<EvolveFlags, "model" | "baseUrl">): object | undefined {
  if (model === undefined && baseUrl === undefined) return undefined;
  const [provider, ...name] = (model ?? "").split("/");
  if (!PROVIDERS.some((known) => known === provider) || name.length === 0)
    throw refusal("invalid_input", `--model: expected PROVIDER/NAME, where PROVIDER is one of ${PROVIDERS.join(", ")}.`);
  return { provider, model: name.join("/"), baseUrl };
}

function addEvolve(research: Command, cli: Cli): void {
  withDataOptions(research.command("evolve [file]"))
    .description("search for strategies, and test them against luck")
    .option("--generations <n>", "how many rounds")
    .option("--population <n>", "candidates in each round")
    .option("--seed <n>", "of the search")
    .option("--model <provider/name>", `a model proposes the candidates; providers: ${PROVIDERS.join(", ")}`)
    .option("--base-url <url>", "the address of an OpenAI-compatible provider")
    .action(async (file: string | undefined, flags: EvolveFlags) => {
      const settings = {
        generations: numberOf(flags.generations),
        populationSize: numberOf(flags.population),
        seed: numberOf(flags.seed),
        costs: costsOf(flags),
      };
      await performHere(cli, {
        kind: "evolution",
        request: { model: modelOf(flags), bars: await barsOf(file, flags), settings },
      });
    });
}

async function find({ db, gate }: Desk, id: string): Promise<ResearchRun> {
  const { readRun } = await import("@/lib/features/research/runs/read-runs");
  return readRun(db, COMMAND_LINE, { id, nowMs: gate.clock.nowMs() });
}

async function list(cli: Cli): Promise<void> {
  const { listRuns } = await import("@/lib/features/research/runs/read-runs");
  const runs = await cli.withDesk(({ db, gate }) => listRuns(db, COMMAND_LINE, { nowMs: gate.clock.nowMs() }));
  const rows = runs.map(({ id, kind, status, progress, trials, startedAt, label }) => {
    return [id, kind, status, `${progress.done}/${progress.total}`, String(trials), startedAt, label];
  });
  const header = ["Run", "Kind", "Status", "Progress", "Trials", "Started", "Label"];
  const none = "No research runs yet. Begin one with `countersign research evolve`.";
  cli.report({ json: { runs }, text: rows.length > 0 ? table(header, rows) : none });
}

async function cancel(cli: Cli, id: string): Promise<void> {
  const { cancelRun } = await import("@/lib/features/research/runs/record-run");
  const { status } = await cli.withDesk(async (desk) => {
    await cancelRun(desk.gate, COMMAND_LINE, id);
    return find(desk, id);
  });
  const text = status === "cancelled" ? `Run ${id} is cancelled.` : `Run ${id} had already ended: ${status}.`;
  cli.report({ json: { id, status }, text });
}

async function card(cli: Cli, id: string): Promise<void> {
  const { cardOf, cardText } = await import("@/lib/features/research/runs/card");
  const json = cardOf(await cli.withDesk((desk) => find(desk, id)));
  cli.report({ json, text: cardText(json) });
}

function addRuns(research: Command, cli: Cli): void {
  research
    .command("runs")
    .description("list the newest runs")
    .action(() => list(cli));
  research
    .command("resume <id>")
    .description("go on with a run that was cancelled, was interrupted or failed")
    .action((id: string) => performHere(cli, { resume: id }));
  research
    .command("cancel <id>")
    .description("stop a run, whichever process works on it")
    .action((id: string) => cancel(cli, id));
  research
    .command("card <id>")
    .description("print a run's data, timing, model, mandate, trials and evidence level")
    .action((id: string) => card(cli, id));
}

interface ReplayFlags extends DataFlags {
  model: string;
  baseUrl?: string;
  mandate?: string;
  cash?: string;
  step?: string;
  window?: string;
  every?: string;
  memory?: string;
  mask?: boolean;
  maxCalls?: string;
  maxTokens?: string;
}

async function run(cli: Cli, file: string | undefined, flags: ReplayFlags): Promise<void> {
  const { cash, feeBps, slippageBps, step, memory, mask } = flags;
  const settings = {
    ...{ cash, feeBps, slippageBps, step, memory, mask },
    model: modelOf(flags),
    mandate: flags.mandate === undefined ? undefined : await readMandateFile(flags.mandate),
    window: numberOf(flags.window),
    every: numberOf(flags.every),
    maxCalls: numberOf(flags.maxCalls),
    maxTokens: numberOf(flags.maxTokens),
  };
  await performHere(cli, { kind: "replay", request: { bars: await barsOf(file, flags), settings } });
}

function addReplay(research: Command, cli: Cli): void {
  withDataOptions(research.command("replay [file]"))
    .description("show past bars to a model, and put its proposals to the gate")
    .requiredOption("--model <provider/name>", `providers: ${PROVIDERS.join(", ")}`)
    .option("--base-url <url>", "the address of an OpenAI-compatible provider")
    .option("--mandate <file>", "a YAML or JSON mandate (default: long only, limited by cash)")
    .option("--cash <amount>", "in each arm (default: 10000)")
    .option("--step <qty>", "the smallest quantity (default: 0.0001)")
    .option("--window <n>", "bars in each prompt (default: 96)")
    .option("--every <n>", "bars between questions (default: 4)")
    .addOption(new Option("--memory <choice>", "both runs two matched arms (default: off)").choices(["off", "on", "both"]))
    .option("--mask", "hide the symbol, the dates and the price level from the model")
    .option("--max-calls <n>", "over all arms (default: 100)")
    .option("--max-tokens <n>", "input and output, over all arms (default: 1000000)")
    .action((file: string | undefined, flags: ReplayFlags) => run(cli, file, flags));
}

async function readCandidate(file: string): Promise<unknown> {
  const { decodeText } = await import("@/lib/core/decode-text");
  const bytes = await readInputFile(file, MAX_CANDIDATE_BYTES);
  try {
    return JSON.parse(decodeText(bytes));
  } catch (error) {
    throw refusal("invalid_input", `${file}: expected a candidate in JSON (${messageOf(error)}).`, error);
  }
}

function addBacktest(research: Command, cli: Cli): void {
  withDataOptions(research.command("backtest <candidate> [file]"))
    .description("backtest one candidate, which counts as a trial on the data")
    .option("--use-holdout", "test on the holdout too, which spends it")
    .action(async (candidateFile: string, file: string | undefined, flags: DataFlags & { useHoldout?: boolean }) => {
      const candidate = await readCandidate(candidateFile);
      const request = { candidate, bars: await barsOf(file, flags), costs: costsOf(flags), useHoldout: flags.useHoldout };
      await performHere(cli, { kind: "backtest", request });
    });
}

/** One line per subcommand's file, in the order of `--help`. */
const SUBCOMMANDS: ((research: Command, cli: Cli) => void)[] = [addBars, addBacktest, addEvolve, addReplay, addRuns];

export function register(program: Command, cli: Cli): void {
  const research = program.command("research").description("backtest and evolve strategies, and replay bars to a model");
  for (const add of SUBCOMMANDS) add(research, cli);
}
