export { type ClockWarning, readClockWarning } from "./warning";
