export { listRuns as listResearchRuns, readEvolutionLog, readRun as readResearchRun } from "./runs/read-runs";
