export { type CountRow, countDecisions, endBeforeFuture } from "./counts/counts";
export { requireReadableDecision } from "./trace/readable-decision";
