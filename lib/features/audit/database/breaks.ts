import type { Reader } from "@/db/database";
import type { Problem } from "@/db/findings";
import { findEventRows, firstSeqNaming } from "@/db/log";
import type { AuditBreakKind, Verification } from "../signing/format";

export interface AuditBreak {
  seq: number | null;
  kind: AuditBreakKind;
  message: string;
}

/** The one nearest the start of the log. Of two at one event, the one listed first. */
export function earliest(breaks: readonly (AuditBreak | null)[]): AuditBreak | null {
  const place = ({ seq }: AuditBreak): number => seq ?? Number.MAX_SAFE_INTEGER;
  return breaks.filter((found) => found !== null).sort((a, b) => place(a) - place(b))[0] ?? null;
}

export function verificationOf(found: AuditBreak | null, checked: number, notProved: string[]): Verification {
  return {
    verified: found === null,
    checked,
    firstBreakAt: found?.seq ?? null,
    break: found && { kind: found.kind, message: found.message },
    notProved,
  };
}

async function breakInLog(db: Reader, { fault, seq, message }: Extract<Problem, { kind: "log" }>): Promise<AuditBreak> {
  if (fault === "event_missing") {
    const [before] = await findEventRows(db, { lastSeq: seq - 1, newestFirst: true, limit: 1 });
    return { seq: (before?.seq ?? 0) + 1, kind: fault, message };
  }
  if (fault !== "chain_broken") return { seq, kind: fault, message };
  const [before] = await findEventRows(db, { seqs: [seq - 1] });
  const [moved] = before ? await findEventRows(db, { afterSeq: seq, prev: before.hash, limit: 1 }) : [];
  if (!moved) return { seq, kind: fault, message };
  return { seq, kind: "out_of_order", message: `Event ${seq}: the event that belongs here is stored as event ${moved.seq}.` };
}

/** Says at which event a problem of `doctor`'s lies. Some of these look-ups read the whole log, so ask for few. */
export async function placeProblem(db: Reader, problem: Problem): Promise<AuditBreak> {
  const { message } = problem;
  if (problem.kind === "log") return breakInLog(db, problem);
  if (problem.kind === "file") return { seq: null, kind: "unreadable", message };
  if (problem.kind === "view") return { seq: null, kind: "view_changed", message };
  return { seq: await firstSeqNaming(db, problem.hash), kind: problem.fault, message };
}
