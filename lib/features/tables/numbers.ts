import { type DecimalText, MAX_DECIMAL_DIGITS, text } from "@/lib/core/decimal";
import { needsOption, type ReadOptions } from "./question";
import { quotedCell } from "./table";

type Mark = "." | ",";

/** Null for a cell that is empty or is not a number. */
export type NumberReader = (cell: string) => DecimalText | null;

/** Thousands are set apart in one way within a number, so in 1'234.567 the point can only be the decimal mark. */
const SPELLINGS: Record<Mark, RegExp> = {
  ".": /^(\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:[ ']\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?(e[+-]?\d{1,2})?$/i,
  ",": /^(\d*|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ ']\d{3})+))(?:,(\d*))?(e[+-]?\d{1,2})?$/i,
};
const CANONICAL = /^(?:[1-9]\d{0,17}|0)(?:\.\d{0,17}[1-9])?$/;
const WITHIN_DIGITS = new RegExp(`^-?\\d{1,${MAX_DECIMAL_DIGITS}}(\\.\\d{1,${MAX_DECIMAL_DIGITS}})?$`);
const MAX_CHARACTERS = 80;
const VOTES_WANTED = 200;

function readWith(mark: Mark, cell: string): DecimalText | null {
  if (mark === "." && CANONICAL.test(cell)) return cell;
  if (cell.length > MAX_CHARACTERS) return null;
  const bare = cell
    .replace(/\p{Sc}|^'/gu, "")
    .replace(/\s/g, " ")
    .replace(/[−–]/g, "-")
    .replaceAll("’", "'")
    .trim();
  const negative = /^\((.*)\)$|^-(.*)$|^(.*)-$/.exec(bare);
  const unsigned = negative ? (negative[1] ?? negative[2] ?? negative[3] ?? "") : bare.replace(/^\+/, "");
  const [, whole = "", fraction = "", exponent = ""] = SPELLINGS[mark].exec(unsigned.trim()) ?? [];
  if (whole === "" && fraction === "") return null;
  const value = text(`${negative ? "-" : ""}0${whole.replace(/\D/g, "")}.${fraction}0${exponent}`);
  return WITHIN_DIGITS.test(value) ? value : null;
}

/**
 * Reads a file's numbers with one decimal mark: the one given, or else the one that `samples` show.
 * Where they show none, a number that has two readings is asked about. `usual` settles 1.234, but never 1,234.
 */
export function numberReader(samples: Iterable<string>, fileName: string, options: ReadOptions, usual?: "."): NumberReader {
  const mark = options.decimalMark ?? markShownBy(samples);
  if (mark) return (cell) => readWith(mark, cell);
  return (cell) => {
    const [withPoint, withComma] = [readWith(".", cell), readWith(",", cell)];
    if (withPoint === null || withComma === null || withPoint === withComma) return withPoint ?? withComma;
    if (usual && !cell.includes(",")) return withPoint;
    throw needsOption({ needs: "decimalMark" }, `${fileName}: ${quotedCell(cell)} could be ${withPoint} or ${withComma}.`);
  };
}

/** By majority, so that one mistyped cell is refused instead of changing how all the others are read. */
function markShownBy(samples: Iterable<string>): Mark | null {
  const votes = { ".": 0, ",": 0 };
  for (const cell of samples) {
    if (!/[.,]/.test(cell)) continue;
    const [point, comma] = [readWith(".", cell) !== null, readWith(",", cell) !== null];
    if (point !== comma) votes[point ? "." : ","] += 1;
    if (votes["."] + votes[","] >= VOTES_WANTED) break;
  }
  if (votes["."] + votes[","] === 0) return null;
  return votes["."] >= votes[","] ? "." : ",";
}
