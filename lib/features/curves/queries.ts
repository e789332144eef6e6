export { readCurve } from "./read-curve";
