const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Sorts stably, so that items of the same instant keep the order in which they came. */
export const sortedBy = <Item>(items: readonly Item[], instantOf: (item: Item) => string): Item[] =>
  items.toSorted((a, b) => compare(instantOf(a), instantOf(b)));

/** Items of the same instant keep the file's order, read in the direction in which most of the file runs. */
export function oldestFirst<Item>(items: readonly Item[], instantOf: (item: Item) => string): Item[] {
  const direction = items.reduce(
    (total, item, index) => total + compare(instantOf(item), instantOf(items[index - 1] ?? item)),
    0,
  );
  return sortedBy(direction > 0 ? items : items.toReversed(), instantOf);
}
