import type { Command } from "commander";
import { refusal } from "@/lib/core/errors";
import type { History } from "@/lib/core/history/history";
import { counted } from "@/lib/core/wording";
import { MAX_HISTORY_BYTES, readHistory } from "@/lib/features/history/import/read-history";
import type { ReadOptions } from "@/lib/features/tables/question";
import { readInputFile } from "./files";
import { collect } from "./options";

export interface HistoryFileFlags extends Omit<ReadOptions, "columns"> {
  column?: string[];
}

/** Adds the flags that answer what a history file cannot say for itself. */
export const withHistoryFileFlags = (command: Command): Command =>
  command
    .option("--timezone <zone>", "the zone of times that state none, such as UTC or America/New_York")
    .option("--date-order <order>", "dmy or mdy, for dates such as 01/02/2026")
    .option("--decimal-mark <mark>", '"." or ",", for numbers such as 1,234')
    .option("--currency <currency>", "the currency of prices that state none")
    .option("--column <field=header>", "the header that holds a field of a fill; may be repeated", collect);

function mappingOf(flag: string): [field: string, header: string] {
  const [, field, header] = /^\s*(\w+)\s*=(.+)$/.exec(flag) ?? [];
  if (field && header) return [field, header];
  throw refusal(
    "invalid_input",
    `--column: expected FIELD=HEADER, such as "qty=Units filled", but found ${JSON.stringify(flag)}.`,
  );
}

export async function readHistoryFile(file: string, flags: HistoryFileFlags): Promise<History> {
  const { timezone, dateOrder, decimalMark, currency, column = [] } = flags;
  const options = { timezone, dateOrder, decimalMark, currency, columns: Object.fromEntries(column.map(mappingOf)) };
  return readHistory(await readInputFile(file, MAX_HISTORY_BYTES), file, options);
}

export function describeSkipped(history: History): string {
  const skipped = Object.entries(history.skipped).map(([type, count]) => `${count} ${type}`);
  if (history.repeats > 0) skipped.push(counted(history.repeats, "repeated fill"));
  return skipped.length > 0 ? `Skipped: ${skipped.join(", ")}.` : "";
}
