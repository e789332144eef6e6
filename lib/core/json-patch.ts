/** `[path, value]` sets a value and `[path]` removes one. Unlike a merge patch, it can set null. */
export type Patch = ([path: string[], value: unknown] | [path: string[]])[];

type JsonObject = Record<string, unknown>;
const isObject = (value: unknown): value is JsonObject => typeof value === "object" && value !== null && !Array.isArray(value);

export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, index) => sameJson(item, b[index]));
  if (!isObject(a) || !isObject(b)) return false;
  return (
    Object.keys(a).every((key) => sameJson(a[key], b[key])) && Object.keys(b).every((key) => key in a || b[key] === undefined)
  );
}

export function patchBetween(before: unknown, after: unknown, path: string[] = []): Patch {
  if (!isObject(before) || !isObject(after)) return sameJson(before, after) ? [] : [[path, after]];
  const removed = Object.keys(before).filter((key) => after[key] === undefined && before[key] !== undefined);
  const kept = Object.keys(after).filter((key) => after[key] !== undefined);
  return [
    ...removed.map((key): Patch[number] => [[...path, key]]),
    ...kept.flatMap((key) => patchBetween(before[key], after[key], [...path, key])),
  ];
}

function withValue(target: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const { [key]: old, ...others } = isObject(target) ? target : ({} as JsonObject);
  const next = withValue(old, rest, value);
  return next === undefined ? others : { ...others, [key]: next };
}

/** Leaves `before` as it is. */
export function applyPatch<Result>(before: unknown, patch: Patch): Result {
  return patch.reduce((target: unknown, [path, value]) => withValue(target, path, value), before) as Result;
}
