import type { DecimalText } from "@/lib/core/decimal";
import { type Refusal, refusal } from "@/lib/core/errors";
import type { History, HistoryFill } from "@/lib/core/history/history";
import type { IsoTime } from "@/lib/core/time";
import {
  type FileRow,
  faultAt,
  type NumberReader,
  numberReader,
  quotedCell,
  type ReadOptions,
  spelledTime,
  type TimeReader,
  timeReader,
} from "@/lib/features/tables";
import type { Layout } from "./columns";
import { cashMovementIn, directionOf, type FillField, isTotal, isUnfilled, noteIn, plainHeader } from "./fields";

const NUMERIC: FillField[] = ["qty", "price", "fee", "commission", "multiplier", "stopLoss"];
const NOTHING = /^(|-+|–|—|n\/a|null|none)$/i;
const ZONE_NOTE = /^(UTC|GMT)\s?([+-][\d:]+)?$|^(Africa|America|Asia|Australia|Europe|Pacific)\/\w+$/i;

/** The rows below a header that are fills, and readers of their cells that name the line and column of a fault. */
export class FillRows {
  private readonly readNumber: NumberReader;
  private readonly readWithUnit: NumberReader;
  private readonly readTime: TimeReader;

  constructor(
    readonly layout: Layout,
    private readonly fileName: string,
    options: ReadOptions,
  ) {
    const note = noteIn(this.header("time")) ?? noteIn(this.header("date")) ?? "";
    const timezone = ZONE_NOTE.test(note) ? note : options.timezone;
    const numbers = (row: FileRow): string[] => NUMERIC.map((field) => this.cell(row, field));
    // The digits that begin a name such as 1INCH would pass for part of the number.
    const withUnits = (row: FileRow): string[] => {
      const lead = /^\d+[A-Z]/.exec(this.cell(row, "symbol"))?.[0];
      return numbers(row).flatMap(
        (cell) => /^([^A-Z\p{Lo}]+)[A-Z\p{Lo}]{2,}$/u.exec(lead ? cell.replace(lead, "XX") : cell)?.[1] ?? [],
      );
    };
    const usual = layout.table.usualDecimalMark;
    this.readNumber = numberReader(this.samples(numbers), fileName, options, usual);
    // A spreadsheet that saves 0.5 as 0,5 takes 0.5BTC for text and leaves it, so such cells have a mark of their own.
    let unitReader: NumberReader | undefined;
    this.readWithUnit = (cell) => {
      unitReader ??= numberReader(this.samples(withUnits), fileName, options, usual);
      return unitReader(cell);
    };
    this.readTime = timeReader(
      this.samples((row) => [this.timeCell(row)]),
      fileName,
      { ...options, timezone },
    );
  }

  /** Counts the other rows in `skipped`. */
  *fills(skipped: History["skipped"] = {}): Generator<FileRow> {
    const { table, header } = this.layout;
    for (const row of table.rows) {
      if (row.line < header.line || (row.line === header.line && this.isHeader(row))) continue;
      const kind = this.otherKind(row);
      if (kind) skipped[kind] = (skipped[kind] ?? 0) + 1;
      else if (
        table.kind === "csv" &&
        row.cells.length > header.cells.length &&
        row.cells.slice(header.cells.length).some(Boolean)
      ) {
        throw faultAt(
          this.fileName,
          row.line,
          `the row has ${row.cells.length} cells, but the header has ${header.cells.length}.`,
        );
      } else yield row;
    }
  }

  header = (field: FillField): string => this.cell(this.layout.header, field);

  cell(row: FileRow, field: FillField): string {
    const column = this.layout.columns[field];
    return column === undefined ? "" : (row.cells[column] ?? "");
  }

  fault(row: FileRow, field: FillField, expected: string): Refusal {
    const { name } = this.layout.table;
    const found = this.cell(row, field);
    const message = `${this.header(field)}: expected ${expected}, but ${found ? `found ${quotedCell(found)}` : "the cell is empty"}.`;
    return faultAt(name ? `${this.fileName}, sheet ${quotedCell(name)}` : this.fileName, row.line, message);
  }

  number(row: FileRow, field: FillField, spelling = this.cell(row, field)): DecimalText {
    const value = spelling === this.cell(row, field) ? this.readNumber(spelling) : this.readWithUnit(spelling);
    if (value === null) throw this.fault(row, field, "a number, spelled like the file's others");
    return value;
  }

  optionalNumber(row: FileRow, field: FillField, spelling = this.cell(row, field)): DecimalText {
    return NOTHING.test(spelling) ? "0" : this.number(row, field, spelling);
  }

  time(row: FileRow): IsoTime {
    const at = this.readTime(this.timeCell(row));
    if (at !== null) return at;
    const dateIsAtFault = this.header("date") && (!this.header("time") || this.readTime(this.cell(row, "date")) === null);
    throw this.fault(row, dateIsAtFault ? "date" : "time", "a date and time such as 2026-03-02 15:04:05");
  }

  private timeCell(row: FileRow): string {
    const [date, time] = [this.cell(row, "date"), this.cell(row, "time")];
    if (!date || !time) return date || time;
    return /^\d\d?:/.test(time) ? `${date.replace(/[ T]0?0:00(:00)?$/, "")} ${time}` : time;
  }

  private *samples(cellsOf: (row: FileRow) => string[]): Generator<string> {
    for (const row of this.fills()) yield* cellsOf(row);
  }

  private isHeader = (row: FileRow): boolean =>
    this.cell(row, "price") === this.header("price") && this.cell(row, "symbol") === this.header("symbol");

  /** Only a row that is plainly something else is passed over. A doubtful one is read as a fill, and so refused. */
  private otherKind(row: FileRow): string | undefined {
    const side = this.cell(row, "side");
    if (isUnfilled(this.cell(row, "status"))) {
      // An order that was cancelled halfway still filled what its "filled" column says.
      const partFilled = /fill|exec/.test(plainHeader(this.header("qty"))) && /[1-9]/.test(this.cell(row, "qty"));
      if (!partFilled) return "unfilled order";
    }
    const movement = cashMovementIn(this.cell(row, "kind"));
    if (movement) return movement;
    if (directionOf(side)) return undefined;
    if (this.isHeader(row)) return "repeated header";
    const filled = row.cells.filter(Boolean);
    const hasTime = spelledTime(this.timeCell(row)) !== null || /^\d{10}/.test(this.timeCell(row));
    if (!hasTime && filled.some(isTotal)) return "total";
    if (
      !hasTime &&
      !this.cell(row, "price") &&
      !this.cell(row, "qty") &&
      /^#|\p{L}{3}|^[-=*`]+$/u.test(filled[0] ?? "") &&
      filled.length <= 2
    )
      return "note";
    if (!this.timeCell(row) && !side && !this.cell(row, "symbol") && !this.cell(row, "price")) return "total";
    if (!this.timeCell(row) && !side && !filled.some((cell) => /\d/.test(cell))) return "note";
    return cashMovementIn(side);
  }
}

const MAX_FILLS = 2_000_000;

export function checkFillCount(count: number, fileName: string): void {
  if (count > MAX_FILLS) throw refusal("too_large", `${fileName}: it has more than the limit of ${MAX_FILLS} fills. Split it.`);
}

const byTime = (a: HistoryFill, b: HistoryFill): number => Number(a.at > b.at) - Number(a.at < b.at);

/** Sorts in place. Fills of one time keep the file's order, read backwards if most of the file runs newest first. */
export function sortOldestFirst(fills: HistoryFill[], usually: "oldest first" | "newest first"): HistoryFill[] {
  const direction = fills.reduce((total, fill, index) => total + byTime(fill, fills[index - 1] ?? fill), 0);
  const backwards = direction === 0 ? usually === "newest first" : direction < 0;
  return (backwards ? fills.reverse() : fills).sort(byTime);
}
