import type { Jobs } from "@/lib/features/jobs";

export const AUDIT_JOBS = {
  verifyLog: async () => (await import("./audit-job")).verifyLog,
  exportLog: async () => (await import("./audit-job")).exportLog,
} satisfies Jobs;
