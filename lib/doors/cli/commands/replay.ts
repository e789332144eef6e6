import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import type { History } from "@/lib/core/history/history";
import { VERDICTS } from "@/lib/core/verdict";
import { counted } from "@/lib/core/wording";
import type { ReplayResult } from "@/lib/features/history/replay/replay";
import type { Cli } from "../common/context";
import { type HistoryFileFlags, readHistoryFile, withHistoryFileFlags } from "../common/read-history-file";
import { readMandateFile } from "../common/read-mandate-file";
import { table } from "../common/terminal";

interface ReplayOptions extends HistoryFileFlags {
  mandate: string;
  cash?: string;
  account?: string;
}

async function describe(history: History, result: ReplayResult): Promise<string> {
  const { REASON_CODES, RULES } = await import("@/lib/core/rules");
  const verdicts = VERDICTS.filter((verdict) => result.verdicts[verdict]).map((verdict) => [
    verdict,
    String(result.verdicts[verdict]),
  ]);
  const reasons = REASON_CODES.filter((code) => result.codes[code])
    .toSorted((a, b) => (result.codes[b] ?? 0) - (result.codes[a] ?? 0))
    .map((code) => [code, String(result.codes[code]), RULES[code].failure]);
  const notJudged = result.notJudged.map(({ code, why }) => [code, why]);
  const held = Object.entries(result.openingPositions).map(([symbol, qty]) => `${qty} ${symbol}`);
  const skipped = Object.entries(history.skipped).map(([type, count]) => `${count} ${type}`);
  if (history.repeats > 0) skipped.push(counted(history.repeats, "repeated fill"));

  return [
    `Replayed ${counted(result.decisions, "order")} (${counted(history.fills.length, "fill")}) in the account ${result.account}. Nothing was sent.`,
    table(["Verdict", "Orders"], verdicts),
    reasons.length > 0 && table(["Reason", "Orders", "Meaning"], reasons),
    table(["Not judged", "Because"], notJudged),
    held.length > 0 && `Taken as held before the history began, because its sales need it: ${held.join(", ")}.`,
    ...result.notes,
    skipped.length > 0 && `Skipped: ${skipped.join(", ")}.`,
    `With "countersign serve" running, read each decision at\n${result.url}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

async function run(cli: Cli, file: string, options: ReplayOptions): Promise<void> {
  const [{ nonNegativeDecimal }, { accountIdSchema }, { replay }, { readConfig }] = await Promise.all([
    import("@/lib/core/decimal"),
    import("@/lib/core/names"),
    import("@/lib/features/history/replay/replay"),
    import("@/lib/doors/runtime/config"),
  ]);
  const cash = parseInput(nonNegativeDecimal.optional(), options.cash, "--cash");
  const account = parseInput(accountIdSchema.optional(), options.account, "--account");
  const mandate = await readMandateFile(options.mandate);
  const history = await readHistoryFile(file, options);

  const { publicUrl } = readConfig(cli.env);
  const result = await cli.withDesk(({ store }) =>
    replay(store, publicUrl, COMMAND_LINE, { history, mandate, cash, account, currency: options.currency?.toUpperCase() }),
  );
  const { format, fills, repeats, skipped } = history;
  cli.report({ json: { ...result, format, fills: fills.length, repeats, skipped }, text: await describe(history, result) });
}

export function register(program: Command, cli: Cli): void {
  withHistoryFileFlags(program.command("replay <file>"))
    .description("show what a mandate would have done to a trading history")
    .requiredOption("--mandate <file>", "a YAML or JSON mandate")
    .option("--cash <amount>", "the cash before the first fill; without it, rules that need it are not judged")
    .option("--account <id>", "the new account that takes the decisions (default: replay-N)")
    .action((file: string, options: ReplayOptions) => run(cli, file, options));
}
