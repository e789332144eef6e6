import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { DatabaseSource } from "@/db/location";
import { type Actor, authorize } from "@/lib/core/actor";
import { concurrencyLimit } from "@/lib/core/concurrency";
import { refusal } from "@/lib/core/errors";
import { runJob } from "@/lib/features/jobs";
import type { UploadAnswer } from "./import/import-job";
import { MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE, type UploadRequest } from "./import/upload-request";
import { HISTORY_JOBS } from "./jobs";
import type { LimitJob, LimitReplay } from "./replay/replay-limit";

const MAX_AT_ONCE = 2;
const TIME_LIMIT_MS = 280_000;

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

async function* withinLimit(file: Chunks): AsyncIterable<Uint8Array> {
  let bytes = 0;
  for await (const chunk of file) {
    bytes += chunk.length;
    if (bytes > MAX_UPLOAD_BYTES) throw refusal("too_large", UPLOAD_TOO_LARGE);
    yield chunk;
  }
}

export function createHistoryJobs(publicUrl: () => string) {
  const closing = new AbortController();
  const limits = { limitMs: TIME_LIMIT_MS, signal: closing.signal };
  const jobs = concurrencyLimit(MAX_AT_ONCE, `${MAX_AT_ONCE} uploads or replays are under way. Try again when one has ended.`);

  return {
    /** Previews or imports a file. Nothing of it stays on disk afterwards, so each step sends it again. */
    async upload(database: DatabaseSource, actor: Actor, request: UploadRequest, file: Chunks): Promise<UploadAnswer> {
      authorize(actor, "operate", request.account);
      return jobs.run(async () => {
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
    async replayLimit(job: LimitJob): Promise<LimitReplay> {
      authorize(job.actor, "read", job.account);
      return jobs.run(() => runJob(HISTORY_JOBS, "replayAccountLimit", job, { ...limits, command: "countersign replay" }));
    },
    async close() {
      closing.abort();
      await jobs.ended();
    },
  };
}

/** The console's heavy work on histories, each piece in a process of its own. */
export type HistoryJobs = ReturnType<typeof createHistoryJobs>;
