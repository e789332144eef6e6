import { refusal } from "@/lib/core/errors";
import { runJob } from "@/lib/features/jobs";
import { RESEARCH_JOBS } from "./jobs";
import type { describeMarket, discoverCandidates } from "./market-job";

const MAX_JOBS_AT_ONCE = 2;
const LIMIT_MS = 300_000;

let jobsUnderWay = 0;

/** Each job is a process, so a caller must not be able to start them without end. */
async function withinLimit<Result>(job: () => Promise<Result>): Promise<Result> {
  if (jobsUnderWay >= MAX_JOBS_AT_ONCE)
    throw refusal("rate_limited", `${MAX_JOBS_AT_ONCE} calls are loading bars. Try again when one has ended.`);
  jobsUnderWay += 1;
  try {
    return await job();
  } finally {
    jobsUnderWay -= 1;
  }
}

export const describeMarketAsJob: typeof describeMarket = (job) =>
  withinLimit(() => runJob(RESEARCH_JOBS, "describeMarket", job, { limitMs: LIMIT_MS, command: "countersign research bars" }));

export const discoverCandidatesAsJob: typeof discoverCandidates = (job) =>
  withinLimit(() =>
    runJob(RESEARCH_JOBS, "discoverPatterns", job, { limitMs: LIMIT_MS, command: "countersign research evolve" }),
  );
