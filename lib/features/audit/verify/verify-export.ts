import { TextDecoder } from "node:util";
import { messageOf } from "@/lib/core/errors";
import { AuditError, asExportLine, type ExportLine, type Trust, type Verification } from "../signing/format";
import { ExportVerifier } from "./export-verifier";

export const MAX_LINE_CHARACTERS = 16 * 1024 * 1024;

/** PowerShell's `>` writes UTF-16, behind a byte order mark. */
function decoderFor([first]: Uint8Array): TextDecoder {
  return new TextDecoder(first === 0xff ? "utf-16le" : first === 0xfe ? "utf-16be" : "utf-8");
}

/** Splits a stream into lines. One past the limit is handed on unfinished, for the verifier to refuse, and ends the stream. */
export async function* splitLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let unfinished = "";
  for await (const chunk of chunks) {
    decoder ??= decoderFor(chunk);
    const parts = decoder.decode(chunk, { stream: true }).split("\n");
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? "";
    yield* parts;
    if (unfinished.length > MAX_LINE_CHARACTERS) break;
  }
  yield unfinished + (decoder?.decode() ?? "");
}

const MAX_DEPTH = 500;

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}

function countMembers(text: string): number {
  let members = 0;
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') index = endOfString(text, index);
    else if (character === ":") members++;
    else if (character === "}" || character === "]") depth--;
    else if ((character === "{" || character === "[") && ++depth > MAX_DEPTH) {
      throw new Error(`it is nested deeper than ${MAX_DEPTH} levels`);
    }
  }
  return members;
}

/** Refuses a repeated key: only its last value would be hashed, while a person reads the first. */
export function parseStrictJson(text: string): unknown {
  if (text.length > MAX_LINE_CHARACTERS) throw new Error(`it is longer than ${MAX_LINE_CHARACTERS} characters`);
  const members = countMembers(text);
  const value: unknown = JSON.parse(text);
  const respelled = JSON.stringify(value);
  if (respelled !== text && countMembers(respelled) !== members) throw new Error("an object in it repeats a key");
  return value;
}

type Line = string | ExportLine;

/** How far past a gap to look for the event that belongs in it, to tell one that was moved from one that was removed. */
const LOOK_AHEAD_LINES = 10_000;

const read = (line: Line): ExportLine => asExportLine(typeof line === "string" ? parseStrictJson(line) : line);

function isEventAt(line: Line, seq: number | null): boolean {
  try {
    const parsed = read(line);
    return "seq" in parsed && parsed.seq === seq;
  } catch {
    return false;
  }
}

function broken(verifier: ExportVerifier, { kind, seq, message }: AuditError, line: number): Verification {
  return { verified: false, checked: verifier.checked, firstBreakAt: seq, break: { kind, message, line }, notProved: [] };
}

/** Checks an export's lines, as text or parsed, and names the first break. It uses no database or network, and bounded memory. */
export async function verifyExport(lines: AsyncIterable<Line> | Iterable<Line>, trust: Trust = {}): Promise<Verification> {
  const verifier = new ExportVerifier(trust);
  let number = 0;
  let gap: { fault: AuditError; line: number } | undefined;
  for await (const line of lines) {
    number++;
    if (gap) {
      const { seq } = gap.fault;
      if (number > gap.line + LOOK_AHEAD_LINES) break;
      if (!isEventAt(line, seq)) continue;
      return broken(
        verifier,
        new AuditError("out_of_order", seq, `Event ${seq} is out of its place, on line ${number}.`),
        gap.line,
      );
    }
    if (typeof line === "string" && line.trim() === "") continue;
    try {
      verifier.take(read(line));
    } catch (error) {
      const fault =
        error instanceof AuditError
          ? error
          : new AuditError("unreadable", verifier.nextSeq, `Line ${number} cannot be read: ${messageOf(error)}.`);
      if (fault.kind !== "event_missing") return broken(verifier, fault, number);
      gap = { fault, line: number };
    }
  }
  if (gap) return broken(verifier, gap.fault, gap.line);
  try {
    return { verified: true, checked: verifier.checked, firstBreakAt: null, break: null, notProved: verifier.finish() };
  } catch (error) {
    if (error instanceof AuditError) return broken(verifier, error, number);
    throw error;
  }
}
