import { setTimeout } from "node:timers/promises";
import { COMMAND_LINE } from "@/lib/core/actor";
import { isRefusal, parseInput, refusal } from "@/lib/core/errors";
import { newAccountIdSchema } from "@/lib/core/names";
import type { Cli } from "@/lib/doors/cli/common/context";
import { interruptible } from "@/lib/doors/cli/common/interrupt";
import { type HistoryFileFlags, readHistoryFile } from "@/lib/doors/cli/common/read-history-file";
import { type ImportResult, importHistory } from "@/lib/features/history/import/import-history";
import { listReports, watchReports } from "@/lib/features/history/sync/folder";
import { checkedOptions } from "@/lib/features/tables/read-options";
import type { Gate } from "@/lib/gate/gate";
import { describeImport } from "./describe";

const LOOK_EVERY_MS = 1000;

export interface FolderOptions extends Omit<HistoryFileFlags, "column"> {
  account?: string;
  dryRun?: boolean;
  watch?: boolean;
}

async function importReport(gate: Gate, path: string, { account, dryRun, ...flags }: FolderOptions): Promise<ImportResult> {
  const history = await readHistoryFile(path, flags);
  if (history.format !== "mt5") {
    throw refusal("invalid_input", `${path}: it is not a MetaTrader report. "countersign import" takes other files.`);
  }
  return importHistory(gate, COMMAND_LINE, { account, history, origin: "sync", dryRun });
}

/** A folder that is gone for a while, as a network share can be, is told of once and waited for. */
async function* savedReports(cli: Cli, folder: string, signal: AbortSignal): AsyncGenerator<string> {
  const look = watchReports(folder);
  let problem: string | null = null;
  cli.note(`Watching ${folder}. Ctrl-C stops.`);
  while (!signal.aborted) {
    try {
      yield* await look();
      problem = null;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (problem !== error.message) cli.note(error.message);
      problem = error.message;
    }
    await setTimeout(LOOK_EVERY_MS, undefined, { signal }).catch(() => undefined);
  }
}

export async function syncFolder(cli: Cli, folder: string, options: FolderOptions): Promise<void> {
  parseInput(newAccountIdSchema.optional(), options.account, "--account");
  if (!options.timezone)
    throw refusal("invalid_input", "A MetaTrader report states no time zone. Give the broker's with --timezone.");
  // Now, and not when the first report is saved.
  const { timezone, currency, dateOrder, decimalMark } = options;
  checkedOptions({ timezone, currency, dateOrder, decimalMark });
  const present = (await listReports(folder)).map(({ path }) => path);
  if (present.length === 0 && !options.watch) throw refusal("invalid_input", `${folder}: it holds no .html or .xlsx report.`);

  const imported = new Map<string, ImportResult>();
  const refused = new Map<string, string>();
  const total = { newFills: 0, last: null as ImportResult | null };
  await cli.withDesk(({ gate }) =>
    interruptible(async (signal) => {
      for await (const path of options.watch ? savedReports(cli, folder, signal) : present) {
        if (!options.watch) signal.throwIfAborted();
        try {
          const result = await importReport(gate, path, options);
          imported.set(path, result);
          refused.delete(path);
          Object.assign(total, { newFills: total.newFills + result.newFills, last: result });
          cli.note(`${path}: ${result.fills} fills, ${result.newFills} of them new.`);
        } catch (error) {
          // One bad report must not hold up the others.
          if (!isRefusal(error)) throw error;
          refused.set(path, error.message);
          cli.note(`Not imported. ${error.message}`);
        }
      }
    }),
  );
  const files = [...imported].map(([file, result]) => ({ file, ...result }));
  const summary = `Reports read: ${imported.size}. Refused: ${refused.size}.`;
  cli.report({
    json: { ...total.last, newFills: total.newFills, files, refused: [...refused].map(([file, message]) => ({ file, message })) },
    text: total.last ? `${summary} The last one:\n\n${describeImport(total.last, options.dryRun)}` : summary,
    failed: refused.size > 0,
  });
}
