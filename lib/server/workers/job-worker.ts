import { errorData } from "@/lib/core/errors";
import { AUDIT_JOBS } from "@/lib/features/audit/jobs";
import { BACKUP_JOBS } from "@/lib/features/backups/jobs";
import { FIXTURE_JOBS } from "@/lib/features/fixtures/jobs";
import { HISTORY_JOBS } from "@/lib/features/history/jobs";
import type { JobEnding, OnProgress } from "@/lib/features/jobs/run-job";
import { RESEARCH_JOBS } from "@/lib/features/research/jobs";

const JOBS = { ...AUDIT_JOBS, ...BACKUP_JOBS, ...FIXTURE_JOBS, ...HISTORY_JOBS, ...RESEARCH_JOBS };

type AnyJob = (input: unknown, onProgress: OnProgress) => Promise<unknown>;

const end = (message: JobEnding<unknown>): unknown => process.send?.(message, () => process.exit(0));

process.on("disconnect", () => process.exit(1));
process.once("message", async ({ name, input }: { name: keyof typeof JOBS; input: unknown }) => {
  try {
    const job = (await JOBS[name]()) as AnyJob;
    end({ result: await job(input, (progress) => process.send?.({ progress })) });
  } catch (error) {
    end({ error: errorData(error) });
  }
});
