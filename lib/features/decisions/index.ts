export { type CountRow, countDecisions } from "./counts/counts";
export { requireReadableDecision } from "./trace/readable-decision";
