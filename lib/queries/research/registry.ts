import { listRuns, readRun } from "@/lib/features/research/runs/read-runs";

export const RESEARCH_QUERIES = { listResearchRuns: listRuns, readResearchRun: readRun };
