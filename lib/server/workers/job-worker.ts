import { isRefusal, messageOf } from "@/lib/core/errors";
import type { JobEnding, OnProgress } from "@/lib/features/jobs/messages";
import { JOBS, type JobName } from "./registry";

type AnyJob = (input: unknown, onProgress: OnProgress) => Promise<unknown>;

const end = (message: JobEnding<unknown>): unknown => process.send?.(message, () => process.exit(0));

process.on("disconnect", () => process.exit(1));
process.once("message", async ({ name, input }: { name: JobName; input: unknown }) => {
  try {
    const job = (await JOBS[name]()) as AnyJob;
    end({ result: await job(input, (progress) => process.send?.({ progress })) });
  } catch (error) {
    end({ error: { code: isRefusal(error) ? error.code : undefined, message: messageOf(error) } });
  }
});
