import { messageOf } from "@/lib/core/errors";
import type { ExportLine, Trust, Verification } from "../signing/format";
import { Fault } from "./fault";
import { asExportLine } from "./line-schemas";
import { parseStrictJson } from "./strict-json";
import { Walk } from "./walk";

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

function broken(walk: Walk, { kind, seq, message }: Fault, line: number): Verification {
  return { verified: false, checked: walk.checked, firstBreakAt: seq, break: { kind, message, line }, notProved: [] };
}

/** Checks an export's lines, as text or parsed, and names the first break. It uses no database or network, and bounded memory. */
export async function verifyExport(lines: AsyncIterable<Line> | Iterable<Line>, trust: Trust = {}): Promise<Verification> {
  const walk = new Walk(trust);
  let number = 0;
  let gap: { fault: Fault; line: number } | undefined;
  for await (const line of lines) {
    number++;
    if (gap) {
      const { seq } = gap.fault;
      if (number > gap.line + LOOK_AHEAD_LINES) break;
      if (!isEventAt(line, seq)) continue;
      return broken(walk, new Fault("out_of_order", seq, `Event ${seq} is out of its place, on line ${number}.`), gap.line);
    }
    if (typeof line === "string" && line.trim() === "") continue;
    try {
      walk.take(read(line));
    } catch (error) {
      const fault =
        error instanceof Fault
          ? error
          : new Fault("unreadable", walk.nextSeq, `Line ${number} cannot be read: ${messageOf(error)}.`);
      if (fault.kind !== "event_missing") return broken(walk, fault, number);
      gap = { fault, line: number };
    }
  }
  if (gap) return broken(walk, gap.fault, gap.line);
  try {
    return { verified: true, checked: walk.checked, firstBreakAt: null, break: null, notProved: walk.finish() };
  } catch (error) {
    if (error instanceof Fault) return broken(walk, error, number);
    throw error;
  }
}
