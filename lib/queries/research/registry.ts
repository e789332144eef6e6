import { listRuns, readRun } from "@/lib/research/runs/read-runs";

export const RESEARCH_QUERIES = { listResearchRuns: listRuns, readResearchRun: readRun };
