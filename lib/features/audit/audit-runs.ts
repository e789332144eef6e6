import { mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { DatabaseSource } from "@/db/location";
import { type Actor, authorizeAllAccounts } from "@/lib/core/actor";
import { concurrencyLimit } from "@/lib/core/concurrency";
import { parseInput, refusal } from "@/lib/core/errors";
import { type Clock, HOUR_MS } from "@/lib/core/time";
import { type BackgroundRun, createBackgroundRuns, runJob } from "@/lib/features/jobs";
import type { ExportJob } from "./audit-job";
import { AUDIT_JOBS } from "./jobs";
import { type Checkpoint, checkpointSchema, keptReceiptSchema, type Receipt, type Verification } from "./signing/format";
import type { Signer } from "./signing/signing-key";
import { withLastSigned } from "./signing/with-last-signed";

const MAX_EXPORTS_AT_ONCE = 2;

function parseLine(line: string, place: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    throw refusal("invalid_input", `${place}: expected a receipt or a checkpoint, as JSON on one line.`, error);
  }
}

/** Pasted text, with a receipt or a checkpoint on each line. */
export function parseKept(text: string): { receipts: Receipt[]; checkpoints: Checkpoint[] } {
  const receipts: Receipt[] = [];
  const checkpoints: Checkpoint[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const place = `Line ${index + 1}`;
    const value = parseLine(line.trim(), place);
    if (value instanceof Object && "head" in value) checkpoints.push(parseInput(checkpointSchema, value, place));
    else receipts.push(parseInput(keptReceiptSchema, value, place));
  }
  return { receipts, checkpoints };
}

export type VerificationRun = BackgroundRun<Verification>;

/** The file is written whole before its first byte is sent, so a failure is an error and never a short download. */
async function writeExport(
  job: ExportJob,
  signal: AbortSignal,
  closing: AbortSignal,
): Promise<{ body: ReadableStream; bytes: number }> {
  const folder = await mkdtemp(join(tmpdir(), "countersign-export-"));
  try {
    const file = join(folder, "audit.jsonl");
    const limits = { limitMs: HOUR_MS, command: "countersign audit export", signal: AbortSignal.any([signal, closing]) };
    await runJob(AUDIT_JOBS, "exportLog", { ...job, file }, limits);
    // The open handle outlives the file's name.
    const handle = await open(file);
    const bytes = (await handle.stat()).size;
    return { body: Readable.toWeb(handle.createReadStream({ signal })) as ReadableStream, bytes };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function createAuditJobs(clock: Clock) {
  const runs = createBackgroundRuns<Verification>(clock);
  const exports = concurrencyLimit(
    MAX_EXPORTS_AT_ONCE,
    `${MAX_EXPORTS_AT_ONCE} exports are already being written. Try again in a moment.`,
  );
  const closing = new AbortController();
  return {
    /** Returns once it has started. `pasted` holds kept receipts and checkpoints. */
    verify(workspace: { id: string; database: DatabaseSource; signer: Signer }, actor: Actor, pasted: string): void {
      authorizeAllAccounts(
        actor,
        "read",
        "This reads every account's record, so it needs access to all accounts. You have access to only some.",
      );
      const kept = parseKept(pasted);
      runs.start(actor, workspace.id, async (controls) => {
        const trust = await withLastSigned(workspace.database, workspace.signer, kept);
        const limits = { limitMs: HOUR_MS, command: "countersign audit verify" };
        return runJob(AUDIT_JOBS, "verifyLog", { database: workspace.database, trust }, { ...limits, ...controls });
      });
    },
    latest: (workspaceId: string, actor: Actor): VerificationRun | null =>
      actor.accounts ? null : (runs.list(actor).find(({ label }) => label === workspaceId) ?? null),
    cancel: runs.cancel,
    export: (job: ExportJob, signal: AbortSignal) => exports.run(() => writeExport(job, signal, closing.signal)),
    async close() {
      closing.abort();
      await Promise.allSettled([runs.close(), exports.ended()]);
    },
  };
}

/** The Audit page's heavy work, each piece in a process of its own. */
export type AuditJobs = ReturnType<typeof createAuditJobs>;
