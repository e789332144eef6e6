import { basename } from "node:path";
import { type Command, Option } from "commander";
import { decodeText } from "@/lib/core/decode-text";
import { messageOf, refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { readInputFile, readMandateFile } from "@/lib/doors/cli/common/files";
import { modelOf, numberOf } from "@/lib/doors/cli/common/options";
import { PROVIDERS } from "@/lib/features/research/models/choice";
import type { RunOrder } from "@/lib/features/research/runs/perform-run";
import { MAX_BARS_FILE_CHARACTERS } from "@/lib/features/research/runs/requests";
import { addBars } from "./bars";

// Loaded on demand, since `research bars` opens no database.
const loadRuns = (): Promise<typeof import("./runs")> => import("./runs");
const performHere = async (cli: Cli, order: RunOrder): Promise<void> => (await loadRuns()).performHere(cli, order);

const MAX_CANDIDATE_BYTES = 64 * 1024;

interface DataFlags {
  symbol?: string;
  timeframe?: string;
  days?: string;
  timezone?: string;
  feeBps?: string;
  slippageBps?: string;
}

const DEFAULT_TIMEFRAME = "1h";
const DEFAULT_DAYS = 730;

const withDataOptions = (command: Command): Command =>
  command
    .option("--symbol <symbol>", "the pair to fetch from Binance, or the name of the file's series")
    .option("--timeframe <timeframe>", `of the bars (default: the file's own, or ${DEFAULT_TIMEFRAME})`)
    .option("--days <n>", `how far back to fetch (default: ${DEFAULT_DAYS})`)
    .option("--timezone <zone>", "of a file whose times name none")
    .option("--fee-bps <n>", "charged on entry and on exit")
    .option("--slippage-bps <n>", "lost on entry and on exit");

const costsOf = (flags: DataFlags): object => ({
  feeBps: numberOf(flags.feeBps),
  slippageBps: numberOf(flags.slippageBps),
});

async function barsOf(file: string | undefined, { symbol, timeframe, days, timezone }: DataFlags): Promise<object> {
  if (file === undefined) {
    if (symbol === undefined) throw refusal("invalid_input", "Name a file of bars, or give --symbol to fetch them from Binance.");
    if (timezone !== undefined) throw refusal("invalid_input", "--timezone: it is only for a file.");
    return { kind: "binance", symbol, timeframe: timeframe ?? DEFAULT_TIMEFRAME, days: numberOf(days) ?? DEFAULT_DAYS };
  }
  if (days !== undefined) throw refusal("invalid_input", "--days: a file is used whole.");
  const text = decodeText(await readInputFile(file, MAX_BARS_FILE_CHARACTERS));
  return { kind: "file", name: basename(file), text, symbol, timeframe, timezone };
}

interface EvolveFlags extends DataFlags {
  generations?: string;
  population?: string;
  seed?: string;
  model?: string;
  baseUrl?: string;
}

async function evolve(cli: Cli, file: string | undefined, flags: EvolveFlags): Promise<void> {
  const [generations, populationSize, seed] = [flags.generations, flags.population, flags.seed].map(numberOf);
  const settings = { generations, populationSize, seed, costs: costsOf(flags) };
  await performHere(cli, { kind: "evolution", request: { model: modelOf(flags), bars: await barsOf(file, flags), settings } });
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

async function replay(cli: Cli, file: string | undefined, flags: ReplayFlags): Promise<void> {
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

type BacktestFlags = DataFlags & { useHoldout?: boolean };

async function readCandidate(file: string): Promise<unknown> {
  const bytes = await readInputFile(file, MAX_CANDIDATE_BYTES);
  try {
    return JSON.parse(decodeText(bytes));
  } catch (error) {
    throw refusal("invalid_input", `${file}: expected a candidate in JSON (${messageOf(error)}).`, error);
  }
}

async function backtest(cli: Cli, candidateFile: string, file: string | undefined, flags: BacktestFlags): Promise<void> {
  const candidate = await readCandidate(candidateFile);
  const request = { candidate, bars: await barsOf(file, flags), costs: costsOf(flags), useHoldout: flags.useHoldout };
  await performHere(cli, { kind: "backtest", request });
}

export function define(research: Command, cli: Cli): void {
  addBars(research, cli);
  withDataOptions(research.command("backtest <candidate> [file]"))
    .description("backtest one candidate, which counts as a trial on the data")
    .option("--use-holdout", "test on the holdout too, which spends it")
    .action((candidate, file, flags) => backtest(cli, candidate, file, flags));
  withDataOptions(research.command("evolve [file]"))
    .description("search for strategies, and test them against luck")
    .option("--generations <n>", "how many rounds")
    .option("--population <n>", "candidates in each round")
    .option("--seed <n>", "of the search")
    .option("--model <provider/name>", `a model proposes the candidates; providers: ${PROVIDERS.join(", ")}`)
    .option("--base-url <url>", "the address of an OpenAI-compatible provider")
    .action((file, flags) => evolve(cli, file, flags));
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
    .action((file, flags) => replay(cli, file, flags));
  research
    .command("runs")
    .description("list the newest runs")
    .action(async () => (await loadRuns()).list(cli));
  research
    .command("resume <id>")
    .description("go on with a run that was cancelled, was interrupted or failed")
    .action((id: string) => performHere(cli, { resume: id }));
  research
    .command("cancel <id>")
    .description("stop a run, whichever process works on it")
    .action(async (id: string) => (await loadRuns()).cancel(cli, id));
  research
    .command("card <id>")
    .description("print a run's data, timing, model, mandate, trials and evidence level")
    .action(async (id: string) => (await loadRuns()).card(cli, id));
}
