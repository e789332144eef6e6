import { counted } from "@/lib/core/wording";
import type { Validation } from "./validate";

export const findingOf = ({ verdict, stats, tests: { deflation } }: Validation): string =>
  `${verdict}: annual Sharpe ratio ${stats.sharpe.toFixed(2)}, deflated confidence ${deflation.deflated.toFixed(4)} after ${counted(deflation.trials, "trial")}.`;
