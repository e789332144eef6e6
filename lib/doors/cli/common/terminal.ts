/** Control characters but newline and tab, and the marks that reorder or break a line. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Spells out whatever could move the cursor, recolour or reorder a terminal's text. */
export const printable = (text: string): string => text.replaceAll("\r\n", "\n").replace(UNSAFE, escaped);

/** The escapes are JSON's own, so the document's value is unchanged. */
export const printableJson = (value: unknown): string => printable(JSON.stringify(value, null, 2));

/** Aligned columns, one line a row whatever the cells hold. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => printable(cell).replace(/[\n\t]/g, " ")));
  const widths = header.map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0));
  const pad = (cell: string, column: number): string => cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** A part of a text, or what a condition gives in its place when the part does not apply. */
type Part = string | false | null | undefined;

export const lines = (...parts: Part[]): string => parts.filter(Boolean).join("\n");
export const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join("\n\n");

/** A title, with its parts indented under it. */
export const block = (title: string, ...parts: Part[]): string => lines(title, lines(...parts).replace(/^(?=.)/gm, "  "));
