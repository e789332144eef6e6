import type { Jobs } from "@/lib/features/jobs";

export const RESEARCH_JOBS = {
  evaluate: async () => (await import("./evaluation/run")).evaluationJob,
  research: async () => (await import("./runs/perform-run")).research,
  describeMarket: async () => (await import("./market-job")).describeMarket,
  discoverPatterns: async () => (await import("./market-job")).discoverCandidates,
} satisfies Jobs;
