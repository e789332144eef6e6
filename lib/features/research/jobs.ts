import type { Jobs } from "@/lib/features/jobs";

export const RESEARCH_JOBS = {
  evaluate: async () => (await import("./evaluation-job")).evaluationJob,
  research: async () => (await import("./research-job")).research,
  describeMarket: async () => (await import("./market-job")).describeMarket,
  discoverPatterns: async () => (await import("./market-job")).discoverCandidates,
} satisfies Jobs;
