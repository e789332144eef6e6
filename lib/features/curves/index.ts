export type { Curve, CurveParams, CurvePoint, CurveScope } from "./curve";
export { readCurve } from "./read-curve";
