import { refusal } from "@/lib/core/errors";
import type { HistoryFill } from "@/lib/core/history/history";

const MAX_FILLS = 2_000_000;

export function checkFillCount(count: number, fileName: string): void {
  if (count > MAX_FILLS) throw refusal("too_large", `${fileName}: it has more than the limit of ${MAX_FILLS} fills. Split it.`);
}

const byTime = (a: HistoryFill, b: HistoryFill): number => Number(a.at > b.at) - Number(a.at < b.at);

/** Sorts in place. Fills of one time keep the file's order, read backwards if most of the file runs newest first. */
export function sortOldestFirst(fills: HistoryFill[], usually: "oldest first" | "newest first"): HistoryFill[] {
  const direction = fills.reduce((total, fill, index) => total + byTime(fill, fills[index - 1] ?? fill), 0);
  const backwards = direction === 0 ? usually === "newest first" : direction < 0;
  return (backwards ? fills.reverse() : fills).sort(byTime);
}
