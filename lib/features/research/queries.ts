export { readEvolutionLog } from "./evolution-log";
export { listRuns as listResearchRuns, readRun as readResearchRun } from "./runs/read-runs";
