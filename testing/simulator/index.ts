export { scenarioText } from "./scenario-text";
export { shrink } from "./shrink";
export { simulate } from "./simulate";
