export type { Curve, CurveParams, CurvePoint, CurveScope } from "./curve";
export { type Reading, readingsBefore } from "./find-readings";
export { resultsOfFormat1 } from "./format-1";
export { readCurve } from "./read-curve";
export { type ResultStep, summedResults } from "./summed-results";
