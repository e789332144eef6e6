import { sameJson } from "../json-patch";
import { MANDATE_KEYS, type Mandate, type MandateKey } from "../rules";

export const changedKeys = (before: Partial<Mandate>, after: Partial<Mandate>): MandateKey[] =>
  MANDATE_KEYS.filter((key) => !sameJson(before[key] ?? null, after[key] ?? null));

/** Makes the change from `before` to `after` in a third mandate, and leaves the rest of that one alone. */
export function withChange(mandate: Mandate, before: Mandate, after: Mandate): Mandate {
  const changed: Mandate = { ...mandate, ...Object.fromEntries(changedKeys(before, after).map((key) => [key, after[key]])) };
  const kept = mandate.symbols.filter((symbol) => after.symbols.includes(symbol) || !before.symbols.includes(symbol));
  const added = after.symbols.filter((symbol) => !before.symbols.includes(symbol));
  return { ...changed, symbols: [...new Set([...kept, ...added])] };
}
