export { type CountRow, countDecisions, endBeforeFuture } from "./counts/counts";
export { exportFormatSchema, streamRows } from "./list/stream-rows";
export { requireReadableDecision } from "./trace/readable-decision";
