export { readAttention } from "./attention";
export { readOverview } from "./overview";
export { readVitals } from "./vitals";
