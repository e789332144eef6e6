import type { OnProgress } from "@/lib/features/jobs/messages";

/**
 * The long jobs, by name. Each runs in a process of its own, so its input and its result must be plain data.
 * They load on demand, so that no job waits for another's libraries.
 */
export const JOBS = {
  listFixtures: async () => (await import("@/lib/features/fixtures/fixture-job")).listFixtures,
  runFixtures: async () => (await import("@/lib/features/fixtures/fixture-job")).runFixtures,
  saveFixture: async () => (await import("@/lib/features/fixtures/save-fixture-job")).saveFixtureJob,
  evaluate: async () => (await import("@/lib/features/research/evaluation-job")).evaluate,
  importUpload: async () => (await import("@/lib/features/history/import/import-job")).importUpload,
  replayAccountLimit: async () => (await import("@/lib/features/replay/limit-job")).replayAccountLimit,
  research: async () => (await import("@/lib/features/research/research-job")).research,
  describeMarket: async () => (await import("@/lib/features/research/market-job")).describeMarket,
  discoverPatterns: async () => (await import("@/lib/features/research/market-job")).discoverPatterns,
  verifyLog: async () => (await import("@/lib/features/audit/audit-job")).verifyLog,
  exportLog: async () => (await import("@/lib/features/audit/audit-job")).exportLog,
  backUp: async () => (await import("@/lib/features/backups/backup-job")).backUp,
} satisfies Record<string, () => Promise<(input: never, onProgress: OnProgress) => Promise<unknown>>>;

export type JobName = keyof typeof JOBS;
type Job<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
export type JobInput<Name extends JobName> = Parameters<Job<Name>> extends [infer Input, ...unknown[]] ? Input : null;
export type JobResult<Name extends JobName> = Awaited<ReturnType<Job<Name>>>;
