import { z } from "zod";

export const TIMEFRAME_MS = {
  "1m": 60_000,
  "5m": 300_000,
  "15m": 900_000,
  "30m": 1_800_000,
  "1h": 3_600_000,
  "4h": 14_400_000,
  "1d": 86_400_000,
  "1w": 604_800_000,
} as const;
export type Timeframe = keyof typeof TIMEFRAME_MS;

export const TIMEFRAMES = Object.keys(TIMEFRAME_MS) as Timeframe[];
export const timeframeSchema = z.enum(TIMEFRAMES, { error: `expected one of ${TIMEFRAMES.join(", ")}` });

/** Closed bars of one series, oldest first, in columns of equal length. A bar is known only once it has closed. */
export interface Bars {
  symbol: string;
  timeframe: Timeframe;
  /** Where they came from, in words for a person. */
  source: string;
  openTimeMs: Float64Array;
  open: Float64Array;
  high: Float64Array;
  low: Float64Array;
  close: Float64Array;
  volume: Float64Array;
}

/** Bars by index: `from` inclusive, `to` exclusive. */
export interface BarRange {
  from: number;
  to: number;
}
