import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { DatabaseSource } from "@/db/location";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { runJob } from "@/lib/features/jobs";
import type { UploadAnswer } from "./import/import-job";
import { MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE, type UploadRequest } from "./import/upload-request";
import { HISTORY_JOBS } from "./jobs";
import type { LimitJob } from "./replay/limit-job";
import type { LimitReplay } from "./replay/replay-limit";

const MAX_AT_ONCE = 2;
const TIME_LIMIT_MS = 280_000;

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** The console's heavy work on histories, each piece in a process of its own. */
export interface HistoryJobs {
  /** Previews or imports a file. Nothing of it stays on disk afterwards, so each step sends it again. */
  upload(database: DatabaseSource, actor: Actor, request: UploadRequest, file: Chunks): Promise<UploadAnswer>;
  replayLimit(job: LimitJob): Promise<LimitReplay>;
  close(): Promise<void>;
}

async function* withinLimit(file: Chunks): AsyncIterable<Uint8Array> {
  let bytes = 0;
  for await (const chunk of file) {
    bytes += chunk.length;
    if (bytes > MAX_UPLOAD_BYTES) throw refusal("too_large", UPLOAD_TOO_LARGE);
    yield chunk;
  }
}

export function createHistoryJobs(publicUrl: () => string): HistoryJobs {
  const closing = new AbortController();
  const limits = { limitMs: TIME_LIMIT_MS, signal: closing.signal };
  const running = new Set<Promise<unknown>>();

  function takeTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (running.size >= MAX_AT_ONCE) {
      throw refusal("rate_limited", `${MAX_AT_ONCE} uploads or replays are under way. Try again when one has ended.`);
    }
    const done: Promise<Result> = work().finally(() => running.delete(done));
    running.add(done);
    return done;
  }

  return {
    async upload(database, actor, request, file) {
      authorize(actor, "operate", request.account);
      return takeTurn(async () => {
        const directory = await mkdtemp(join(tmpdir(), "countersign-upload-"));
        try {
          const path = join(directory, "file");
          await writeFile(path, withinLimit(file));
          const job = { ...request, path, actor, database, publicUrl: publicUrl() };
          return await runJob(HISTORY_JOBS, "importUpload", job, { ...limits, command: "countersign import" });
        } finally {
          await rm(directory, { recursive: true, force: true });
        }
      });
    },
    async replayLimit(job) {
      authorize(job.actor, "read", job.account);
      return takeTurn(() => runJob(HISTORY_JOBS, "replayAccountLimit", job, { ...limits, command: "countersign replay" }));
    },
    async close() {
      closing.abort();
      await Promise.allSettled(running);
    },
  };
}
