import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { nonNegativeDecimal } from "@/lib/core/decimal";
import { parseInput } from "@/lib/core/errors";
import type { History } from "@/lib/core/history/history";
import { accountIdSchema } from "@/lib/core/names";
import { REASON_CODES, RULES } from "@/lib/core/rules";
import { VERDICTS } from "@/lib/core/verdict";
import { counted } from "@/lib/core/wording";
import { type ReplayResult, replay } from "@/lib/features/history/replay/replay";
import type { Cli } from "../common/context";
import { readMandateFile } from "../common/files";
import { describeSkipped, type HistoryFileFlags, readHistoryFile, withHistoryFileFlags } from "../common/read-history-file";
import { paragraphs, table } from "../common/terminal";

interface ReplayOptions extends HistoryFileFlags {
  mandate: string;
  cash?: string;
  account?: string;
}

function describe(history: History, result: ReplayResult): string {
  const verdicts = VERDICTS.filter((verdict) => result.verdicts[verdict]).map((verdict) => [
    verdict,
    String(result.verdicts[verdict]),
  ]);
  const reasons = REASON_CODES.filter((code) => result.codes[code])
    .toSorted((a, b) => (result.codes[b] ?? 0) - (result.codes[a] ?? 0))
    .map((code) => [code, String(result.codes[code]), RULES[code].failure]);
  const notJudged = result.notJudged.map(({ code, why }) => [code, why]);
  const held = Object.entries(result.openingPositions).map(([symbol, qty]) => `${qty} ${symbol}`);

  return paragraphs(
    `Replayed ${counted(result.decisions, "order")} (${counted(history.fills.length, "fill")}) in the account ${result.account}. Nothing was sent.`,
    table(["Verdict", "Orders"], verdicts),
    reasons.length > 0 && table(["Reason", "Orders", "Meaning"], reasons),
    table(["Not judged", "Because"], notJudged),
    held.length > 0 && `Taken as held before the history began, because its sales need it: ${held.join(", ")}.`,
    ...result.notes,
    describeSkipped(history),
    `With "countersign serve" running, read each decision at\n${result.url}`,
  );
}

async function run(cli: Cli, file: string, options: ReplayOptions): Promise<void> {
  const cash = parseInput(nonNegativeDecimal.optional(), options.cash, "--cash");
  const account = parseInput(accountIdSchema.optional(), options.account, "--account");
  const mandate = await readMandateFile(options.mandate);
  const history = await readHistoryFile(file, options);

  const { publicUrl } = cli.config();
  const result = await cli.withDesk(({ store }) =>
    replay(store, publicUrl, COMMAND_LINE, { history, mandate, cash, account, currency: options.currency?.toUpperCase() }),
  );
  const { format, fills, repeats, skipped } = history;
  cli.report({ json: { ...result, format, fills: fills.length, repeats, skipped }, text: describe(history, result) });
}

export function define(command: Command, cli: Cli): void {
  withHistoryFileFlags(command)
    .requiredOption("--mandate <file>", "a YAML or JSON mandate")
    .option("--cash <amount>", "the cash before the first fill; without it, rules that need it are not judged")
    .option("--account <id>", "the new account that takes the decisions (default: replay-N)")
    .action((file: string, options: ReplayOptions) => run(cli, file, options));
}
