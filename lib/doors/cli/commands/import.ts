import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { History } from "@/lib/core/history/history";
import { counted } from "@/lib/core/wording";
import { type ImportResult, importHistory } from "@/lib/features/history/import/import-history";
import type { Cli } from "../common/context";
import { describeSkipped, type HistoryFileFlags, readHistoryFile, withHistoryFileFlags } from "../common/read-history-file";
import { paragraphs, table } from "../common/terminal";

interface ImportOptions extends HistoryFileFlags {
  account?: string;
  dryRun?: boolean;
}

const FILLS_PER_NOTE = 100_000;
const MAX_OPEN_SHOWN = 20;

function describe(history: History, result: ImportResult, dryRun: boolean): string {
  const { account, format, fills, newFills, trades, newTrades, net, gaps } = result;
  const read = history.reported
    ? counted(history.reported.trades.length, "closed trade")
    : `${counted(fills, "fill")}, ${newFills} new`;
  const open = Object.entries(result.open).map(([symbol, qty]) => `${qty} ${symbol}`);
  const more = open.length > MAX_OPEN_SHOWN ? ` and ${open.length - MAX_OPEN_SHOWN} more` : "";
  return paragraphs(
    `Read ${read} (${format}). The account ${account} ${dryRun ? "would have" : "has"} ${counted(trades, "closed trade")}, ${newTrades} new.`,
    trades > 0 && table(["Currency", "Net"], Object.entries(net)),
    open.length > 0 && `Still open: ${open.slice(0, MAX_OPEN_SHOWN).join(", ")}${more}.`,
    describeSkipped(history),
    ...gaps,
    dryRun ? "Nothing was stored." : trades > 0 && `See where it loses money with "countersign report --account ${account}".`,
  );
}

async function run(cli: Cli, file: string, options: ImportOptions): Promise<void> {
  const { account, dryRun = false } = options;
  // V8 would let the heap reach four times what a long history needs before it collects.
  setFlagsFromString("--heap-growing-percent=40");
  const history = await readHistoryFile(file, options);
  const onProgress = ({ done, total }: { done: number; total: number }): void => {
    if (done % FILLS_PER_NOTE === 0) cli.note(`${done} of ${total} fills`);
  };
  const result = await cli.withDesk(({ gate }) => importHistory(gate, COMMAND_LINE, { account, history, dryRun, onProgress }));
  cli.report({
    json: { ...result, repeats: history.repeats, skipped: history.skipped },
    text: describe(history, result, dryRun),
  });
}

export function define(command: Command, cli: Cli): void {
  withHistoryFileFlags(command)
    .option("--account <id>", "the account that takes it, which is opened if it is new (default: the venue's name)")
    .option("--dry-run", "show the figures, and store nothing")
    .action((file: string, options: ImportOptions) => run(cli, file, options));
}
