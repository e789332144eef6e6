import type { Costs } from "../backtest/costs";
import type { Bars } from "../bars/bar";
import type { Features } from "../bars/features";
import type { Segment, SegmentName } from "./types";

/** What stays fixed through a run. */
export interface Lab {
  bars: Bars;
  features: Features;
  costs: Costs;
  segments: Record<SegmentName, Segment>;
}
