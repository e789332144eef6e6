export * as group from "./group";
export { readRuns, scenarioText, traceOf } from "./scenario-text";
export { shrink } from "./shrink";
export { play, simulate } from "./simulate";
