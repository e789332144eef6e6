import { type Examination, examine } from "@/db/checks/examine";
import type { Database } from "@/db/database";
import type { Trust, Verification } from "../signing/format";
import { type AuditBreak, earliest, placeProblem, verificationOf } from "./breaks";
import { asBreak, checkSignatures, readSignatures, type Signatures } from "./signatures";
import { firstWrongVerdict } from "./verdicts";
import { firstChangedView } from "./views";

/** Finding the event that names a damaged content reads the log up to that event. */
const MAX_CONTENTS_PLACED = 10;

/** The log's problems come in its order, so the first will do. Contents come in the order of their hashes. */
async function firstDamage(
  db: Database,
  { findings }: Examination,
): Promise<{ inLog: AuditBreak | null; elsewhere: AuditBreak | null }> {
  const inLog = findings.listed.find(({ kind }) => kind === "log");
  const others = findings.listed.filter(({ kind }) => kind !== "log").slice(0, MAX_CONTENTS_PLACED);
  return {
    inLog: inLog ? await placeProblem(db, inLog) : null,
    elsewhere: earliest(await Promise.all(others.map((problem) => placeProblem(db, problem)))),
  };
}

async function judgeExamination(
  db: Database,
  examination: Examination,
  signatures: Signatures | AuditBreak,
  trust: Trust,
): Promise<Verification> {
  const { findings, headSeq, checked } = examination;
  const { inLog, elsewhere } = await firstDamage(db, examination);
  const isSound = findings.count === 0;
  const damage = earliest([inLog, elsewhere]);
  const extent = { lastSeq: isSound ? headSeq : (damage?.seq ?? 1) - 1, isHead: isSound };
  const signed = "kind" in signatures ? signatures : await checkSignatures(db, signatures, trust, extent).catch(asBreak);
  // Views and verdicts follow from the log, so whatever is wrong with the log is their cause.
  const inRecord = earliest([damage, Array.isArray(signed) ? null : signed]);
  const found = inRecord ?? (await firstChangedView(examination)) ?? (await firstWrongVerdict(db, headSeq));
  return verificationOf(found, checked.events, !found && Array.isArray(signed) ? signed : []);
}

/**
 * Checks the chain, the stored content, the roots, checkpoints and receipts, every view, and every verdict, and names the first
 * break. It writes nothing to `db`, and may run beside a server.
 */
export async function verifyDatabase(db: Database, trust: Trust = {}): Promise<Verification> {
  const signatures = await readSignatures(db, trust).catch(asBreak);
  return examine(db, (examination) => judgeExamination(db, examination, signatures, trust));
}
