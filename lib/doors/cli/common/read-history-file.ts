import type { Command } from "commander";
import { refusal } from "@/lib/core/errors";
import type { History } from "@/lib/core/history/history";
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
  const { MAX_HISTORY_BYTES, readHistory } = await import("@/lib/features/history/import/read-history");
  const { timezone, dateOrder, decimalMark, currency, column = [] } = flags;
  const options = { timezone, dateOrder, decimalMark, currency, columns: Object.fromEntries(column.map(mappingOf)) };
  return readHistory(await readInputFile(file, MAX_HISTORY_BYTES), file, options);
}
