export { type CountRow, countDecisions } from "./counts/counts";
export { requireReadable } from "./trace/readable-decision";
