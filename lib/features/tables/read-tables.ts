import { decodeText } from "@/lib/core/decode-text";
import { refusal } from "@/lib/core/errors";
import { readCsv } from "./csv";
import { readHtml } from "./html";
import type { FileTable } from "./table";
import { readXlsx } from "./xlsx";

const SIGNATURES: [hex: string, advice: string][] = [
  ["d0cf11e0", "it is an old or password-protected Excel workbook. Save it as xlsx or CSV, without a password."],
  ["25504446", "it is a PDF. Export the history as CSV or xlsx."],
  ["1f8b", "it is compressed with gzip. Unpack it first."],
];

/** MetaTrader heads its columns <DATE>, <TIME> and so on, which is not markup. */
const BRACKETED_HEADER = /^(?:<\w+> *[\t,;|] *){3}/;

const signatureOf = (bytes: Uint8Array): string => Buffer.from(bytes.subarray(0, 4)).toString("hex");

export const isZip = (bytes: Uint8Array): boolean => signatureOf(bytes) === "504b0304";

/** A CSV is one table, a workbook has one for each sheet, and HTML one for each `table`. The content tells which it is. */
export function readTables(bytes: Uint8Array, fileName: string): FileTable[] {
  if (isZip(bytes)) return readXlsx(bytes, fileName);
  const advice = SIGNATURES.find(([hex]) => signatureOf(bytes).startsWith(hex))?.[1];
  if (advice) throw refusal("invalid_input", `${fileName}: ${advice}`);
  const content = decodeText(bytes);
  if (content.includes("\0")) throw refusal("invalid_input", `${fileName}: it is neither text nor an xlsx workbook.`);
  const start = content.trimStart();
  return start.startsWith("<") && !BRACKETED_HEADER.test(start) ? readHtml(content, fileName) : [readCsv(content, fileName)];
}
