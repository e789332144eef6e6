import { messageOf } from "@/lib/core/errors";
import type { ExportLine, Trust, Verification } from "../signing/format";
import { ExportVerifier } from "./export-verifier";
import { VerificationError } from "./fault";
import { asExportLine } from "./line-schemas";
import { parseStrictJson } from "./strict-json";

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

function broken(verifier: ExportVerifier, { kind, seq, message }: VerificationError, line: number): Verification {
  return { verified: false, checked: verifier.checked, firstBreakAt: seq, break: { kind, message, line }, notProved: [] };
}

/** Checks an export's lines, as text or parsed, and names the first break. It uses no database or network, and bounded memory. */
export async function verifyExport(lines: AsyncIterable<Line> | Iterable<Line>, trust: Trust = {}): Promise<Verification> {
  const verifier = new ExportVerifier(trust);
  let number = 0;
  let gap: { fault: VerificationError; line: number } | undefined;
  for await (const line of lines) {
    number++;
    if (gap) {
      const { seq } = gap.fault;
      if (number > gap.line + LOOK_AHEAD_LINES) break;
      if (!isEventAt(line, seq)) continue;
      return broken(
        verifier,
        new VerificationError("out_of_order", seq, `Event ${seq} is out of its place, on line ${number}.`),
        gap.line,
      );
    }
    if (typeof line === "string" && line.trim() === "") continue;
    try {
      verifier.take(read(line));
    } catch (error) {
      const fault =
        error instanceof VerificationError
          ? error
          : new VerificationError("unreadable", verifier.nextSeq, `Line ${number} cannot be read: ${messageOf(error)}.`);
      if (fault.kind !== "event_missing") return broken(verifier, fault, number);
      gap = { fault, line: number };
    }
  }
  if (gap) return broken(verifier, gap.fault, gap.line);
  try {
    return { verified: true, checked: verifier.checked, firstBreakAt: null, break: null, notProved: verifier.finish() };
  } catch (error) {
    if (error instanceof VerificationError) return broken(verifier, error, number);
    throw error;
  }
}
