export { annualised, type Moments, momentsOf, type SharpeSample } from "./moments";
export { normalCdf, normalQuantile } from "./normal";
export {
  CONFIDENCE,
  deflatedSharpe,
  expectedMaxSharpe,
  luckVariance,
  minBacktestYears,
  minTrackRecord,
  probabilisticSharpe,
  type TrialCount,
} from "./sharpe";
