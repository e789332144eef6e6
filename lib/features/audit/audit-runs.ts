import { mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { DatabaseSource } from "@/db/location";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { type Clock, HOUR_MS } from "@/lib/core/time";
import { type BackgroundRun, createBackgroundRuns, runJob } from "@/lib/features/jobs";
import type { ExportJob } from "./audit-job";
import { AUDIT_JOBS } from "./jobs";
import type { Checkpoint, Receipt, Verification } from "./signing/format";
import { withLastSigned } from "./signing/own-trust";
import type { Signer } from "./signing/signing-key";
import { checkpointSchema, keptReceiptSchema } from "./verify/line-schemas";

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

/** The Audit page's heavy work, each piece in a process of its own. */
export interface AuditJobs {
  /** Returns once it has started. `kept` is pasted receipts and checkpoints. */
  verify(workspace: { id: string; database: DatabaseSource; signer: Signer }, actor: Actor, kept: string): void;
  latest(workspaceId: string, actor: Actor): VerificationRun | null;
  cancel(actor: Actor, id: string): Promise<void>;
  /** The file is written whole before its first byte is sent, so a failure is an error and never a short download. */
  export(job: ExportJob, signal: AbortSignal): Promise<{ body: ReadableStream; bytes: number }>;
  close(): Promise<void>;
}

async function writeExport(job: ExportJob, signal: AbortSignal): ReturnType<AuditJobs["export"]> {
  const folder = await mkdtemp(join(tmpdir(), "countersign-export-"));
  try {
    const file = join(folder, "audit.jsonl");
    await runJob(AUDIT_JOBS, "exportLog", { ...job, file }, { limitMs: HOUR_MS, command: "countersign audit export", signal });
    // The open handle outlives the file's name.
    const handle = await open(file);
    const bytes = (await handle.stat()).size;
    return { body: Readable.toWeb(handle.createReadStream({ signal })) as ReadableStream, bytes };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function createAuditJobs(clock: Clock): AuditJobs {
  const runs = createBackgroundRuns<Verification>(clock);
  const exports = new Map<AbortController, Promise<unknown>>();
  return {
    verify(workspace, actor, pasted) {
      authorize(actor, "read");
      if (actor.accounts)
        throw refusal(
          "forbidden",
          "This reads every account's record, so it needs access to all accounts. You have access to only some.",
        );
      const kept = parseKept(pasted);
      runs.start(actor, workspace.id, async (controls) => {
        const trust = await withLastSigned(workspace.database, workspace.signer, kept);
        const limits = { limitMs: HOUR_MS, command: "countersign audit verify" };
        return runJob(AUDIT_JOBS, "verifyLog", { database: workspace.database, trust }, { ...limits, ...controls });
      });
    },
    latest: (workspaceId, actor) =>
      actor.accounts ? null : (runs.list(actor).find(({ label }) => label === workspaceId) ?? null),
    cancel: runs.cancel,
    async export(job, signal) {
      if (exports.size >= MAX_EXPORTS_AT_ONCE) {
        throw refusal("rate_limited", `${MAX_EXPORTS_AT_ONCE} exports are already being written. Try again in a moment.`);
      }
      const stop = new AbortController();
      const written = writeExport(job, AbortSignal.any([signal, stop.signal])).finally(() => exports.delete(stop));
      exports.set(stop, written);
      return written;
    },
    async close() {
      for (const stop of exports.keys()) stop.abort();
      await Promise.allSettled([runs.close(), ...exports.values()]);
    },
  };
}
