export { activePlans } from "./plans";
