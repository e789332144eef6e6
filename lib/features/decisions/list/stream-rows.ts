import { stringify } from "csv-stringify/sync";
import { z } from "zod";

const ROWS_PER_PAGE = 200;

export const exportFormatSchema = z.enum(["csv", "jsonl"]).default("csv");

interface Layout<Row> {
  columns: (keyof Row & string)[];
  /** Columns of decimals, whose minus sign begins no formula. */
  figures?: (keyof Row & string)[];
}

/** Some spreadsheets skip white space before they look for a formula, which the library's own escape does not. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
const asText = (cell: string): string => (FORMULA.test(cell) ? `'${cell}` : cell);

const NEGATIVE = /^-\d+(\.\d+)?$/;

function csvOf<Row extends object>(rows: Row[], { columns, figures = [] }: Layout<Row>, first: boolean): string {
  const isFigure = (cell: string, column: unknown): boolean => figures.some((name) => name === column) && NEGATIVE.test(cell);
  return stringify(rows, {
    columns,
    header: first,
    // Without the byte order mark, Excel reads the file in the system's code page.
    bom: first,
    record_delimiter: "windows",
    quoted_string: true,
    cast: {
      string: (cell, { column }) => (isFigure(cell, column) ? cell : asText(cell)),
      object: (list) => asText(Object.values(list).join(" ")),
    },
  });
}

/** The first page is read at once, so that a refusal comes before any byte. Each later one waits until the reader wants it. */
export async function streamRows<Row extends object>(
  readPage: (paging: { limit: number; cursor?: string }) => Promise<{ items: Row[]; nextCursor: string | null }>,
  format: z.output<typeof exportFormatSchema>,
  layout: Layout<Row>,
): Promise<ReadableStream<Uint8Array>> {
  const first = await readPage({ limit: ROWS_PER_PAGE });
  let cursor: string | null = null;
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const page = cursor ? await readPage({ limit: ROWS_PER_PAGE, cursor }) : first;
      const text =
        format === "csv"
          ? csvOf(page.items, layout, page === first)
          : page.items.map((row) => `${JSON.stringify(row)}\n`).join("");
      controller.enqueue(new TextEncoder().encode(text));
      cursor = page.nextCursor;
      if (!cursor) controller.close();
    },
  });
}
