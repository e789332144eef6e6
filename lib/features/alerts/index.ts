export { type LastCall, listLastCalls, noteCall, storeCalls } from "./last-calls";
