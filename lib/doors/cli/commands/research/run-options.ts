import { basename } from "node:path";
import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { readInputFile } from "@/lib/doors/cli/common/files";
import type { RunOrder } from "@/lib/features/research/runs/perform-run";
import type { ResearchRun } from "@/lib/features/research/runs/run";
import { interruptible } from "../sync/interrupt";

export interface DataFlags {
  symbol?: string;
  timeframe?: string;
  days?: string;
  timezone?: string;
  feeBps?: string;
  slippageBps?: string;
}

const DEFAULT_TIMEFRAME = "1h";
const DEFAULT_DAYS = 730;

export const numberOf = (flag?: string): number | undefined =>
  flag === undefined ? undefined : Number(flag.trim() || Number.NaN);

export const withDataOptions = (command: Command): Command =>
  command
    .option("--symbol <symbol>", "the pair to fetch from Binance, or the name of the file's series")
    .option("--timeframe <timeframe>", `of the bars (default: the file's own, or ${DEFAULT_TIMEFRAME})`)
    .option("--days <n>", `how far back to fetch (default: ${DEFAULT_DAYS})`)
    .option("--timezone <zone>", "of a file whose times name none")
    .option("--fee-bps <n>", "charged on entry and on exit")
    .option("--slippage-bps <n>", "lost on entry and on exit");

export const costsOf = (flags: DataFlags): object => ({
  feeBps: numberOf(flags.feeBps),
  slippageBps: numberOf(flags.slippageBps),
});

export async function barsOf(file: string | undefined, { symbol, timeframe, days, timezone }: DataFlags): Promise<object> {
  if (file === undefined) {
    if (symbol === undefined) throw refusal("invalid_input", "Name a file of bars, or give --symbol to fetch them from Binance.");
    if (timezone !== undefined) throw refusal("invalid_input", "--timezone: it is only for a file.");
    return { kind: "binance", symbol, timeframe: timeframe ?? DEFAULT_TIMEFRAME, days: numberOf(days) ?? DEFAULT_DAYS };
  }
  if (days !== undefined) throw refusal("invalid_input", "--days: a file is used whole.");
  const { decodeText } = await import("@/lib/core/decode-text");
  const { MAX_BARS_FILE_CHARACTERS } = await import("@/lib/features/research/runs/requests");
  const text = decodeText(await readInputFile(file, MAX_BARS_FILE_CHARACTERS));
  return { kind: "file", name: basename(file), text, symbol, timeframe, timezone };
}

/** Works in this process, with progress on standard error. Ctrl-C leaves the run ready to resume. */
export async function performHere(cli: Cli, order: RunOrder): Promise<void> {
  const [{ performRun }, { readConfig }, { runText }] = await Promise.all([
    import("@/lib/features/research/runs/perform-run"),
    import("@/lib/doors/runtime/config"),
    import("./run-text"),
  ]);
  const { dataDir, publicUrl } = readConfig(cli.env);
  const run: ResearchRun = await cli.withDesk((desk) =>
    interruptible((signal) =>
      performRun({ desk, actor: COMMAND_LINE, dataDir, signal }, order, ({ runId, done, total }) =>
        cli.note(total === 0 ? `Run ${runId}` : `${done} of ${total}`),
      ),
    ),
  );
  cli.report({ json: { ...run, state: undefined }, text: runText(run, publicUrl), failed: run.status !== "done" });
}
