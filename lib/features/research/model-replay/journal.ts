import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { DecimalText } from "@/lib/core/decimal";
import type { Proposal } from "@/lib/core/messages/decisions";
import type { ArmName, ReplayReport } from "./report";

const FILE = "journal.json";

/** Where a run stands. It is written before each call and after each answer, so a crash repeats at most one call. */
export interface ReplayJournal {
  report: ReplayReport;
  /** The answers to the step in hand, not yet counted. A malformed one has no proposal. */
  answers: Partial<Record<ArmName, { equity: DecimalText; proposal?: Proposal }>>;
}

export async function readJournal(dir: string): Promise<ReplayJournal | null> {
  try {
    return JSON.parse(await readFile(join(dir, FILE), "utf8")) as ReplayJournal;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
    throw error;
  }
}

export async function writeJournal(dir: string, journal: ReplayJournal): Promise<void> {
  const draft = join(dir, `${FILE}.new`);
  await writeFile(draft, JSON.stringify(journal), { flush: true, mode: 0o600 });
  await rename(draft, join(dir, FILE));
}
