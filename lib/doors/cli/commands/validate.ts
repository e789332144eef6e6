import { basename } from "node:path";
import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { ValidationResult } from "@/lib/features/research/runs/validate-worker";
import type { Cli } from "../common/context";
import { readInputFile } from "../common/files";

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
  const strayFlag = stray?.[0].replace(/[A-Z]/g, "-$&").toLowerCase();
  if (strayFlag)
    throw refusal("invalid_input", `--${strayFlag}: it is only for ${file === undefined ? "a file" : "an account"}.`);
  if (file === undefined) return { kind: "account", ...Object.fromEntries(given(flags, ACCOUNT_FLAGS)) };
  const { MAX_VALIDATION_BYTES } = await import("@/lib/features/research/validate/options");
  const text = (await readInputFile(file, MAX_VALIDATION_BYTES)).toString("base64");
  return { kind: "file", name: basename(file), text, encoding: "base64", ...Object.fromEntries(given(flags, FILE_FLAGS)) };
}

async function run(cli: Cli, file: string | undefined, flags: Flags): Promise<void> {
  const [{ performRun }, { readConfig }, { validationText }] = await Promise.all([
    import("@/lib/features/research/runs/perform-run"),
    import("@/lib/doors/runtime/config"),
    import("../common/validation-text"),
  ]);
  const numbers = given(flags, NUMBER_FLAGS).map(([name, value]) => [name, Number(String(value).trim() || Number.NaN)]);
  const request = { source: await sourceOf(file, flags), ...Object.fromEntries(numbers) };
  const { dataDir, publicUrl } = readConfig(cli.env);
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

export function register(program: Command, cli: Cli): void {
  program
    .command("validate [file]")
    .description("test returns, a QuantConnect result or an account's trades against luck")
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
