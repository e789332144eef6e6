export { type BackgroundRun, type BackgroundRuns, createBackgroundRuns } from "./background-runs";
export type { OnProgress } from "./messages";
export { type Jobs, runJob } from "./run-job";
