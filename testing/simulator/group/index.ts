export { readRun, runText, traceOf } from "./run-text";
export { play, shrink, simulate } from "./simulate";
