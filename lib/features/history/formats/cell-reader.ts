import { type DecimalText, dec } from "@/lib/core/decimal";
import type { Refusal } from "@/lib/core/errors";
import { symbolSchema } from "@/lib/core/names";
import { faultAt, numberReader, quotedCell, type ReadOptions, timeReader } from "@/lib/features/tables";

/** A field as the file names and spells it, and where. */
export interface NamedCell {
  line: number;
  name: string;
  text: string;
}

/** The samples settle the file's decimal mark and date order. */
export function cellReader(samples: { numbers: NamedCell[]; times: NamedCell[] }, fileName: string, options: ReadOptions) {
  const textsOf = (cells: NamedCell[]): string[] => cells.map(({ text }) => text);
  const readNumber = numberReader(textsOf(samples.numbers), fileName, options, ".");
  const readTime = timeReader(textsOf(samples.times), fileName, options);
  const fault = ({ line, name, text }: NamedCell, expected: string): Refusal =>
    faultAt(fileName, line, `${name}: expected ${expected}, but found ${text === "" ? "nothing" : quotedCell(text)}.`);
  const need = <Value>(value: Value | null | undefined, cell: NamedCell, expected: string): Value => {
    if (value === null || value === undefined) throw fault(cell, expected);
    return value;
  };
  const number = (cell: NamedCell): DecimalText => need(readNumber(cell.text), cell, "a number");
  return {
    fault,
    number,
    positive: (cell: NamedCell) => need(dec(number(cell)).gt(0) ? number(cell) : null, cell, "a number greater than 0"),
    /** Zero when empty. */
    amount: (cell: NamedCell) => (/^-*$/.test(cell.text) ? "0" : number(cell)),
    time: (cell: NamedCell) => need(readTime(cell.text), cell, "a date and time"),
    symbol: (cell: NamedCell) =>
      need(symbolSchema.safeParse(cell.text.replace(/\s+/g, " ")).data, cell, "a symbol of at most 40 characters"),
    currency: (cell: NamedCell) => need(/^[A-Z]{3,5}$/.exec(cell.text.toUpperCase())?.[0], cell, "a currency such as USD"),
  };
}

/** Each refuses what it cannot read, with the line and the field. */
export type CellReader = ReturnType<typeof cellReader>;

/** Headers are matched without case, spaces or punctuation. */
export const plain = (header: string): string =>
  header
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
