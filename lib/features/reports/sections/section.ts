export type ReportCell = string | { text: string; href: string };

export interface ReportRow {
  cells: ReportCell[];
  /** A total stands out, and a part is indented under the row that it is a part of. */
  rank?: "total" | "part";
}

/** A part of a report in words, which the page and the command both lay out. */
export interface ReportSection {
  title: string;
  heads: string[];
  /** The heads of the columns that hold figures. */
  numeric: string[];
  rows: ReportRow[];
  /** Said in place of a table with no rows. */
  empty: string;
  notes: string[];
}

export const notesAmong = (...notes: (string | false | null | undefined)[]): string[] => notes.flatMap((note) => note || []);
