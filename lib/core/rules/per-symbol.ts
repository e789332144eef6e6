import { z } from "zod";
import { type DecimalText, nonNegativeDecimal } from "../decimal";
import { symbolSchema } from "../names";
import type { KeyDefinitions } from "./rule";
import { MAX_MANDATE_SYMBOLS } from "./scope";

// The limits that a symbol can have of its own. A rule reads one through `limitOf`, never straight from the mandate.

export const SYMBOL_LIMITS = [
  "maxOrderNotional",
  "maxPositionQty",
  "maxPositionNotional",
  "maxConcentrationPct",
  "maxPositionRisk",
] as const;
export type SymbolLimit = (typeof SYMBOL_LIMITS)[number];
export type SymbolLimits = Partial<Record<SymbolLimit, DecimalText>>;

const figure = nonNegativeDecimal.optional();
const shape = Object.fromEntries(SYMBOL_LIMITS.map((key) => [key, figure])) as Record<SymbolLimit, typeof figure>;
const expecting = (message: string) => ({
  error: ({ code }: { code?: string }): string | undefined => (code === "invalid_type" ? message : undefined),
});

export const PER_SYMBOL_KEYS = {
  perSymbol: {
    schema: z
      .record(
        symbolSchema,
        z.strictObject(shape, expecting("expected limits, such as {maxOrderNotional: 500}")),
        expecting("expected symbols with their limits, such as {AAPL: {maxOrderNotional: 500}}"),
      )
      .refine((own) => Object.keys(own).length <= MAX_MANDATE_SYMBOLS, `may list at most ${MAX_MANDATE_SYMBOLS} symbols`)
      .optional(),
    kind: "perSymbol",
    group: "Size",
    label: "Limits by symbol",
    help: "A listed symbol's own limits. Each takes the place of the general one, whether it is tighter or looser.",
    example: (symbol) => `{${JSON.stringify(symbol)}: {maxOrderNotional: 250}}`,
    otherWords: "specific",
  },
} satisfies KeyDefinitions;

export interface WithSymbolLimits extends SymbolLimits {
  perSymbol?: Record<string, SymbolLimits>;
}

export const limitOf = (mandate: WithSymbolLimits, symbol: string, key: SymbolLimit): DecimalText | undefined =>
  mandate.perSymbol?.[symbol]?.[key] ?? mandate[key];

export const someSymbolSets = ({ perSymbol = {} }: WithSymbolLimits, key: string): boolean =>
  Object.values(perSymbol).some((own) => own[key as SymbolLimit] !== undefined);

const MOST_NAMED = 5;
const named = (symbols: string[]): string =>
  symbols.slice(0, MOST_NAMED).join(", ") + (symbols.length > MOST_NAMED ? ` and ${symbols.length - MOST_NAMED} more` : "");

/** Warns of the general limits and of each symbol's, and says which symbols a warning is true of unless that is all of them. */
export function warningsBySymbol<Rules extends WithSymbolLimits & { symbols: string[] }>(
  mandate: Rules,
  warningsOf: (mandate: Rules) => string[],
): string[] {
  const general = warningsOf(mandate);
  if (!mandate.perSymbol || mandate.symbols.length === 0) return general;
  const concerned = new Map<string, string[]>();
  for (const symbol of mandate.symbols) {
    const own = mandate.perSymbol[symbol];
    for (const warning of own ? warningsOf({ ...mandate, ...own }) : general) {
      concerned.set(warning, [...(concerned.get(warning) ?? []), symbol]);
    }
  }
  return [...concerned].map(([warning, symbols]) =>
    symbols.length === mandate.symbols.length ? warning : `For ${named(symbols)}: ${warning}`,
  );
}
