import { sum } from "@/lib/core/decimal";
import type { HistoryFill } from "./history";

function byDayAndSide(fills: readonly HistoryFill[]): Map<string, HistoryFill[]> {
  const groups = new Map<string, HistoryFill[]>();
  for (const fill of fills) {
    const key = JSON.stringify([fill.at.slice(0, 10), fill.symbol, fill.side, fill.book]);
    const group = groups.get(key) ?? [];
    if (group.push(fill) === 1) groups.set(key, group);
  }
  return groups;
}

function areSameOrders(ours: readonly HistoryFill[], theirs: readonly HistoryFill[]): boolean {
  const times = new Set(ours.map(({ at }) => at));
  return (
    ours.length !== theirs.length &&
    theirs.some(({ at }) => times.has(at)) &&
    sum(ours.map(({ qty }) => qty)).eq(sum(theirs.map(({ qty }) => qty)))
  );
}

/**
 * One Interactive Brokers statement lists an order where another lists its executions, and no id joins them. Of fills that
 * matched nothing by id, these are the arriving ones that only say again what is stored, in more rows or fewer.
 */
export function restatedFills(stored: readonly HistoryFill[], arriving: readonly HistoryFill[]): Set<HistoryFill> {
  const known = byDayAndSide(stored);
  return new Set(
    [...byDayAndSide(arriving)].flatMap(([key, group]) => (areSameOrders(known.get(key) ?? [], group) ? group : [])),
  );
}
