import type { Jobs } from "@/lib/features/jobs";

export const HISTORY_JOBS = {
  importUpload: async () => (await import("./import/import-job")).importUpload,
  replayAccountLimit: async () => (await import("./replay/replay-limit")).replayAccountLimit,
} satisfies Jobs;
