import type { Validation } from "./validate";

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const findingOf = ({ verdict, stats, tests: { deflation } }: Validation): string =>
  `${verdict}: annual Sharpe ratio ${stats.sharpe.toFixed(2)}, deflated confidence ${deflation.deflated.toFixed(4)} after ${counted(deflation.trials, "trial")}.`;
