import { stringify } from "csv-stringify/sync";
import { z } from "zod";
import type { ExportPage, ExportRow } from "./export-page";
import { type DecisionFilter, selectionSchema } from "./list-decisions";

const ROWS_PER_PAGE = 200;

export const exportSchema = selectionSchema.extend({ format: z.enum(["csv", "jsonl"]).default("csv") });

const COLUMNS = [
  "id",
  "at",
  "account",
  "evidence",
  "kind",
  "requestId",
  "agent",
  "strategy",
  "model",
  "actionType",
  "symbol",
  "side",
  "qty",
  "mandateVersion",
  "verdict",
  "codes",
  "flags",
  "orderStatus",
  "holdStatus",
  "summary",
  "rationale",
  "noTradeReason",
] satisfies (keyof ExportRow)[];

/** Some spreadsheets skip white space before they look for a formula, which the library's own escape does not. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
const asText = (cell: string): string => (FORMULA.test(cell) ? `'${cell}` : cell);

const WRITERS = {
  // Without the byte order mark, Excel reads the file in the system's code page.
  csv: (rows: ExportRow[], first: boolean): string =>
    stringify(rows, {
      columns: COLUMNS,
      header: first,
      bom: first,
      record_delimiter: "windows",
      quoted_string: true,
      cast: { string: asText, object: (list) => asText(Object.values(list).join(" ")) },
    }),
  jsonl: (rows: ExportRow[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
};

/** The first page is read at once, so that a refusal comes before any byte. Each later one waits until the reader wants it. */
export async function streamExport(
  readPage: (filter: DecisionFilter) => Promise<ExportPage>,
  { format, ...selection }: z.output<typeof exportSchema>,
): Promise<ReadableStream<Uint8Array>> {
  const filter = { ...selection, limit: ROWS_PER_PAGE };
  const first = await readPage(filter);
  let cursor: string | null = null;
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const page: ExportPage = cursor ? await readPage({ ...filter, cursor }) : first;
      controller.enqueue(new TextEncoder().encode(WRITERS[format](page.items, page === first)));
      cursor = page.nextCursor;
      if (!cursor) controller.close();
    },
  });
}
