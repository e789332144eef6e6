export { type BackgroundRun, createBackgroundRuns } from "./background-runs";
export { type Jobs, type OnProgress, runJob } from "./run-job";
