import { unzipSync } from "fflate";
import SSF from "ssf";
import { text } from "@/lib/core/decimal";
import { decodeText } from "@/lib/core/decode-text";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { walkMarkup } from "./markup";
import { type FileRow, type FileTable, faultAt, MAX_COLUMNS, toHalfWidth } from "./table";

const MAX_UNPACKED_BYTES = 128 * 1024 * 1024;

/** The text of a workbook's XML parts, by path. The document properties, which name its owner, are never unpacked. */
function unpackWorkbook(bytes: Uint8Array, fileName: string): (path: string) => string {
  let unpacked = 0;
  try {
    const parts = unzipSync(bytes, {
      // The unpacker writes no more than the size that a part declares.
      filter({ name, originalSize, size }) {
        if (!/^xl[/\\].*\.(xml|rels)$/i.test(name)) return false;
        unpacked += Math.max(originalSize, size);
        if (unpacked <= MAX_UNPACKED_BYTES) return true;
        throw refusal(
          "too_large",
          `${fileName}: it unpacks to more than the limit of ${MAX_UNPACKED_BYTES} bytes. Save it as CSV.`,
        );
      },
    });
    const byPath = new Map(Object.entries(parts).map(([name, part]) => [name.replaceAll("\\", "/").toLowerCase(), part]));
    return (path) => decodeText(byPath.get(path.toLowerCase()) ?? new Uint8Array());
  } catch (error) {
    if (isRefusal(error)) throw error;
    throw refusal("invalid_input", `${fileName}: the workbook is damaged or cut short (${messageOf(error)}).`, error);
  }
}

type Attributes = Record<string, string>;

interface Workbook {
  fileName: string;
  strings: string[];
  /** By style number. */
  isDate: boolean[];
  epochMs: number;
}

const DAY_MS = 86_400_000;
const LAST_SERIAL = 400_000;
/** What a spreadsheet shows of a float. Later digits are noise, as in 0.30000000000000004. */
const SHOWN_DIGITS = 15;

export function readXlsx(bytes: Uint8Array, fileName: string): FileTable[] {
  const part = unpackWorkbook(bytes, fileName);
  const elements = (path: string, wanted: string, parent?: string): Attributes[] => {
    const found: Attributes[] = [];
    let inside = parent === undefined;
    walkMarkup(part(path), "xml", fileName, {
      open(name, attributes) {
        if (name === parent) inside = true;
        if (name === wanted && inside) found.push(attributes);
      },
      close(name) {
        if (name === parent) inside = false;
      },
    });
    return found;
  };

  const sheets = elements("xl/workbook.xml", "sheet");
  if (sheets.length === 0) {
    throw refusal(
      "invalid_input",
      `${fileName}: it is an archive, but not an xlsx workbook. Unpack it, or save it as xlsx or CSV.`,
    );
  }
  const targets = new Map(elements("xl/_rels/workbook.xml.rels", "Relationship").map(({ Id, Target }) => [Id, Target]));
  const formats = new Map(elements("xl/styles.xml", "numFmt").map(({ numFmtId, formatCode }) => [numFmtId, formatCode]));
  const from1904 = /^(1|true)$/.test(elements("xl/workbook.xml", "workbookPr")[0]?.date1904 ?? "");
  const workbook: Workbook = {
    fileName,
    strings: sharedStrings(part("xl/sharedStrings.xml"), fileName),
    isDate: elements("xl/styles.xml", "xf", "cellXfs").map(({ numFmtId }) =>
      SSF.is_date(formats.get(numFmtId) ?? SSF.get_table()[Number(numFmtId)] ?? "General"),
    ),
    epochMs: from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30),
  };
  const names = new Map(sheets.map((sheet) => [targets.get(sheet["r:id"]) ?? "", sheet.name ?? ""]));
  return [...names].map(([target, name]) => {
    const path = target.startsWith("/") ? target.slice(1) : `xl/${target}`;
    return { kind: "xlsx", name, rows: rowsOf(part(path), workbook), usualDecimalMark: "." };
  });
}

function sharedStrings(xml: string, fileName: string): string[] {
  const strings: string[] = [];
  let inText = false;
  let inPronunciation = false;
  walkMarkup(xml, "xml", fileName, {
    open(name) {
      if (name === "si") strings.push("");
      if (name === "rPh") inPronunciation = true;
      inText = name === "t" && !inPronunciation;
    },
    text(piece) {
      if (inText) strings[strings.length - 1] += piece;
    },
    close(name) {
      if (name === "rPh") inPronunciation = false;
      inText = false;
    },
  });
  return strings;
}

const columnOf = (reference: string): number =>
  [...reference.replace(/[^A-Z]/g, "")].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1;

function rowsOf(xml: string, workbook: Workbook): FileRow[] {
  const rows: FileRow[] = [];
  let row: FileRow = { line: 0, cells: [] };
  let cell: Attributes = {};
  let column = -1;
  let value = "";
  let inValue = false;
  walkMarkup(xml, "xml", workbook.fileName, {
    open(name, attributes) {
      inValue = name === "v" || name === "t";
      if (name === "row") [row, column] = [{ line: Number(attributes.r) || row.line + 1, cells: [] }, -1];
      if (name === "c") [cell, value, column] = [attributes, "", attributes.r ? columnOf(attributes.r) : column + 1];
    },
    text(piece) {
      if (inValue) value += piece;
    },
    close(name) {
      inValue = false;
      if (name === "row" && row.cells.some(Boolean)) rows.push(row);
      if (name !== "c" || value === "") return;
      if (column >= MAX_COLUMNS)
        throw faultAt(workbook.fileName, row.line, `the row is over the limit of ${MAX_COLUMNS} columns.`);
      while (row.cells.length < column) row.cells.push("");
      row.cells[column] = toHalfWidth(shown(value, cell, workbook)).trim();
    },
  });
  return rows;
}

function shown(value: string, { t: type = "n", s: style = "0" }: Attributes, workbook: Workbook): string {
  if (type === "s") return workbook.strings[Number(value)] ?? "";
  const number = Number(value);
  if (type !== "n" || !Number.isFinite(number)) return value;
  if (workbook.isDate[Number(style)] && number >= 0 && number < LAST_SERIAL) {
    const spelled = new Date(workbook.epochMs + Math.round(number * DAY_MS)).toISOString();
    return spelled.slice(number < 1 ? 11 : 0, spelled.endsWith(".000Z") ? 19 : 23).replace("T", " ");
  }
  return /^-?\d+$/.test(value) ? value : text(number.toPrecision(SHOWN_DIGITS));
}
