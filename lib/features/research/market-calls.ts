import { concurrencyLimit } from "@/lib/core/concurrency";
import { runJob } from "@/lib/features/jobs";
import { RESEARCH_JOBS } from "./jobs";
import type { describeMarket, discoverCandidates } from "./market-job";

const MAX_JOBS_AT_ONCE = 2;
const LIMIT_MS = 300_000;

/** Each job is a process, so a caller must not be able to start them without end. */
const jobs = concurrencyLimit(MAX_JOBS_AT_ONCE, `${MAX_JOBS_AT_ONCE} calls are loading bars. Try again when one has ended.`);

export const describeMarketAsJob: typeof describeMarket = (job) =>
  jobs.run(() => runJob(RESEARCH_JOBS, "describeMarket", job, { limitMs: LIMIT_MS, command: "countersign research bars" }));

export const discoverCandidatesAsJob: typeof discoverCandidates = (job) =>
  jobs.run(() => runJob(RESEARCH_JOBS, "discoverPatterns", job, { limitMs: LIMIT_MS, command: "countersign research evolve" }));
