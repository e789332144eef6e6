import { basename } from "node:path";
import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { counted } from "@/lib/core/wording";
import { performRun } from "@/lib/features/research/runs/perform-run";
import type { ValidationResult } from "@/lib/features/research/runs/validate-worker";
import { MAX_VALIDATION_BYTES } from "@/lib/features/research/validate/request";
import { DISCLAIMER, findingOf, type Validation } from "@/lib/features/research/validate/validate";
import type { TestVerdict } from "@/lib/features/research/validate/verdict";
import { flagOf } from "@/lib/venues/common/settings";
import type { Cli } from "../common/context";
import { readInputFile } from "../common/files";
import { numberOf } from "../common/options";
import { block, table } from "../common/terminal";

const NUMBER_FLAGS = ["trials", "trialSpread", "benchmarkSharpe", "periodsPerYear", "purge"] as const;
const FILE_FLAGS = ["column", "variants", "values", "dateOrder", "decimalMark"] as const;
const ACCOUNT_FLAGS = ["account", "strategy", "symbol", "currency"] as const;
type Flag = (typeof NUMBER_FLAGS | typeof FILE_FLAGS | typeof ACCOUNT_FLAGS)[number];
type Flags = Partial<Record<Flag, string | true>>;

const given = (flags: Flags, names: readonly Flag[]): [Flag, string | true][] =>
  names.flatMap((name) => (flags[name] === undefined ? [] : [[name, flags[name]]]));

async function sourceOf(file: string | undefined, flags: Flags): Promise<object> {
  if ((file === undefined) === (flags.account === undefined))
    throw refusal("invalid_input", "Name either a file of returns, or an account with --account.");
  const [stray] = given(flags, file === undefined ? FILE_FLAGS : ACCOUNT_FLAGS);
  if (stray)
    throw refusal("invalid_input", `${flagOf(stray[0])}: it is only for ${file === undefined ? "a file" : "an account"}.`);
  if (file === undefined) return { kind: "account", ...Object.fromEntries(given(flags, ACCOUNT_FLAGS)) };
  const text = (await readInputFile(file, MAX_VALIDATION_BYTES)).toString("base64");
  return { kind: "file", name: basename(file), text, encoding: "base64", ...Object.fromEntries(given(flags, FILE_FLAGS)) };
}

const ratio = (value: number | null): string => value?.toFixed(2) ?? "-";
const years = (value: number | null): string => (value === null ? "no length is enough" : `${value.toFixed(2)} years`);
const word = (verdict: TestVerdict): string => (verdict === "INSUFFICIENT_DATA" ? "too little data" : verdict);

function validationText(validation: Validation): string {
  const { name, unit, stats, tests, notes } = validation;
  const { deflation, walkForward, regimes, crossValidation } = tests;
  const amount = (value: number, places = 2): string =>
    unit === "money" ? value.toFixed(2) : `${(100 * value).toFixed(places)}%`;
  const dates = stats.from && stats.to ? `, ${stats.from.slice(0, 10)} to ${stats.to.slice(0, 10)}` : "";
  const { splits, profitable, purge, embargo, overfitProbability } = crossValidation;
  const windows = walkForward.windows.map(({ from, to, start, inSample, outOfSample }) => [
    `${from}-${to}`,
    start?.slice(0, 10) ?? "-",
    ratio(inSample),
    ratio(outOfSample),
  ]);
  const byRegime = regimes.regimes.map(({ regime, observations, mean, sharpe, verdict }) => [
    regime,
    String(observations),
    amount(mean, 3),
    ratio(sharpe),
    word(verdict),
  ]);
  const overfit = overfitProbability === null ? "" : `\nProbability of backtest overfitting: ${ratio(overfitProbability)}.`;
  return [
    `${name}\n${findingOf(validation)}`,
    `${stats.observations} periods (${years(stats.years)}${dates}). Total ${amount(stats.total)}, largest drawdown ${amount(stats.maxDrawdown)}.`,
    block(
      `Deflated Sharpe ratio: ${word(deflation.verdict)}`,
      table(
        [`Confidence that it beats ${deflation.benchmarkSharpe}`, deflation.probabilistic.toFixed(4)],
        [
          [`After ${counted(deflation.trials, "trial")}`, `${deflation.deflated.toFixed(4)} (0.95 passes)`],
          ["Sharpe ratio expected from luck", ratio(deflation.luckSharpe)],
          ["Minimum backtest length", years(deflation.minBacktestYears)],
          ["Minimum track record", years(deflation.minTrackRecordYears)],
        ],
      ),
    ),
    block(
      `Walk-forward: ${word(walkForward.verdict)}`,
      windows.length > 0 && table(["Periods", "From", "Sharpe before", "Sharpe in test"], windows),
    ),
    block(
      `Regimes, by ${regimes.basis}: ${word(regimes.verdict)}`,
      byRegime.length > 0 && table(["Regime", "Count", "Mean", "Sharpe", ""], byRegime),
    ),
    block(
      `Purged cross-validation: ${word(crossValidation.verdict)}`,
      splits.length > 0 &&
        `${profitable} of ${splits.length} splits gained in both training and test (purge ${purge}, embargo ${embargo}).${overfit}`,
    ),
    [...notes, DISCLAIMER].join("\n"),
  ].join("\n\n");
}

async function run(cli: Cli, file: string | undefined, flags: Flags): Promise<void> {
  const numbers = given(flags, NUMBER_FLAGS).map(([name, value]) => [name, numberOf(String(value))]);
  const request = { source: await sourceOf(file, flags), ...Object.fromEntries(numbers) };
  const { dataDir, publicUrl } = cli.config();
  const { id, result, summary } = await cli.withDesk((desk) =>
    performRun({ desk, actor: COMMAND_LINE, dataDir }, { kind: "validation", request }),
  );
  if (result === null) throw refusal("storage_unavailable", `Run ${id} did not finish: ${summary}`);
  const validation = result as ValidationResult;
  const url = `${publicUrl}/research/${id}`;
  cli.report({
    json: { id, url, ...validation },
    text: `${validationText(validation)}\n\nWith "countersign serve" running, see it at ${url}`,
    failed: validation.verdict !== "PASS",
  });
}

export function define(command: Command, cli: Cli): void {
  command
    .option("--trials <n>", "how many strategies were tried, this one included (default: 1)")
    .option("--trial-spread <n>", "the standard deviation of their annual Sharpe ratios")
    .option("--benchmark-sharpe <n>", "the annual Sharpe ratio to beat (default: 0)")
    .option("--periods-per-year <n>", "by default measured from the dates, or 252 without any")
    .option("--purge <n>", "periods kept between training and test")
    .option("--column <header>", "the file's column to judge")
    .option("--variants", "each column of the file is a strategy that was tried")
    .option("--values <kind>", "what the file's numbers are: fraction, percent, equity or money")
    .option("--date-order <order>", "dmy or mdy, for dates such as 01/02/2026")
    .option("--decimal-mark <mark>", '"." or ",", for numbers such as 1,234')
    .option("--account <id>", "judge this account's closed trades")
    .option("--strategy <name>", "only the account's trades of this strategy")
    .option("--symbol <symbol>", "only the account's trades in this symbol")
    .option("--currency <code>", "only the account's trades in this currency")
    .action((file: string | undefined, flags: Flags) => run(cli, file, flags));
}
