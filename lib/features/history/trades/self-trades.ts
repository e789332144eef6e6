import type { HistoryFill } from "./history";

/** Fills in which an account traded with itself: a buy and a sale on the same terms, from the same stated position. */
export function selfTradesOf(fills: readonly HistoryFill[]): Set<HistoryFill> {
  const halves = new Set<HistoryFill>();
  let unpaired = new Map<string, HistoryFill>();
  let instant = "";
  for (const fill of fills) {
    if (fill.startPosition === undefined) continue;
    if (fill.at !== instant) unpaired = new Map();
    instant = fill.at;
    const terms = `${fill.symbol}\n${fill.qty}\n${fill.price}\n${fill.startPosition}`;
    const other = unpaired.get(terms);
    if (other && other.side !== fill.side) {
      halves.add(other).add(fill);
      unpaired.delete(terms);
    } else unpaired.set(terms, fill);
  }
  return halves;
}
