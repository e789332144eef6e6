import type { OnProgress } from "./messages";

/**
 * The long jobs, by name. Each runs in a process of its own, so its input and its result must be plain data.
 * They load on demand, so that no job waits for another's libraries.
 */
export const JOBS = {
  listFixtures: async () => (await import("../fixture-job")).listFixtures,
  runFixtures: async () => (await import("../fixture-job")).runFixtures,
  saveFixture: async () => (await import("../save-fixture-job")).saveFixtureJob,
  evaluate: async () => (await import("../evaluation-job")).evaluate,
  importUpload: async () => (await import("../history/import-job")).importUpload,
  replayAccountLimit: async () => (await import("../history/limit-job")).replayAccountLimit,
  research: async () => (await import("../research-job")).research,
  describeMarket: async () => (await import("../market-job")).describeMarket,
  discoverPatterns: async () => (await import("../market-job")).discoverPatterns,
  verifyLog: async () => (await import("../audit/audit-job")).verifyLog,
  exportLog: async () => (await import("../audit/audit-job")).exportLog,
  backUp: async () => (await import("../backups/backup-job")).backUp,
} satisfies Record<string, () => Promise<(input: never, onProgress: OnProgress) => Promise<unknown>>>;

export type JobName = keyof typeof JOBS;
type Job<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
export type JobInput<Name extends JobName> = Parameters<Job<Name>> extends [infer Input, ...unknown[]] ? Input : null;
export type JobResult<Name extends JobName> = Awaited<ReturnType<Job<Name>>>;
