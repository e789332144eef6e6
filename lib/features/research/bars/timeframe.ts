import { z } from "zod";
import { TIMEFRAME_MS, type Timeframe } from "./bar";

export const TIMEFRAMES = Object.keys(TIMEFRAME_MS) as Timeframe[];
export const timeframeSchema = z.enum(TIMEFRAMES, { error: `expected one of ${TIMEFRAMES.join(", ")}` });
