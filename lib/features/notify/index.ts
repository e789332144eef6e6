export { type Attempt, maskUrl, postJson } from "./send";
