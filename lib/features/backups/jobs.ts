import type { Jobs } from "@/lib/features/jobs";

export const BACKUP_JOBS = {
  backUp: async () => (await import("./backup-job")).backUp,
} satisfies Jobs;
