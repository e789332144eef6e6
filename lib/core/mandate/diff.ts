import { sameJson } from "../json-patch";
import { recordOf } from "../records";
import { MANDATE_KEYS, type Mandate, type MandateKey } from "../rules";
import { SYMBOL_LIMITS, type SymbolLimit, type SymbolLimits } from "../rules/per-symbol";

export const changedKeys = (before: Partial<Mandate>, after: Partial<Mandate>): MandateKey[] =>
  MANDATE_KEYS.filter((key) => !sameJson(before[key] ?? null, after[key] ?? null));

function ownLimitsAfter(symbol: string, ...mandates: [Mandate, Mandate, Mandate]): SymbolLimits | undefined {
  const [own, before, after] = mandates.map(({ perSymbol }) => perSymbol?.[symbol]);
  const limits = recordOf(SYMBOL_LIMITS, (name) => {
    const key = name as SymbolLimit;
    return before?.[key] === after?.[key] ? own?.[key] : after?.[key];
  });
  return Object.keys(limits).length > 0 ? limits : undefined;
}

/** Makes the change from `before` to `after` in a third mandate, and leaves the rest of that one alone. */
export function withChange(mandate: Mandate, before: Mandate, after: Mandate): Mandate {
  const changed: Mandate = { ...mandate, ...Object.fromEntries(changedKeys(before, after).map((key) => [key, after[key]])) };
  const kept = mandate.symbols.filter((symbol) => after.symbols.includes(symbol) || !before.symbols.includes(symbol));
  const added = after.symbols.filter((symbol) => !before.symbols.includes(symbol));
  const symbols = [...new Set([...kept, ...added])];
  const perSymbol = recordOf(symbols, (symbol) => ownLimitsAfter(symbol, mandate, before, after));
  return { ...changed, symbols, perSymbol: Object.keys(perSymbol).length > 0 ? perSymbol : undefined };
}
