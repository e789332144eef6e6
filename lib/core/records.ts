export function mapValues<From, To>(record: Record<string, From>, map: (value: From, key: string) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

/** A key for which `make` gives undefined is left out. */
export function recordOf<Value>(keys: Iterable<string>, make: (key: string) => Value | undefined): Record<string, Value> {
  const record: Record<string, Value> = {};
  for (const key of keys) {
    const value = make(key);
    if (value !== undefined) record[key] = value;
  }
  return record;
}

export const distinctSorted = (values: Iterable<string>): string[] => [...new Set(values)].sort();

export const keysOfEither = (a: object, b: object): string[] => distinctSorted([...Object.keys(a), ...Object.keys(b)]);

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
