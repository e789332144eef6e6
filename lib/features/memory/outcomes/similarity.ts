import type { TradeContext } from "@/lib/core/trade";

const LABELS = [
  { field: "regime", weight: 0.25 },
  { field: "volatilityRegime", weight: 0.15 },
  { field: "session", weight: 0.1 },
] as const;

/** `width` is one standard deviation, as a share of the remembered value. */
const MEASURES = [
  { field: "atrD1", weight: 0.15, width: 0.3 },
  { field: "atrH1", weight: 0.1, width: 0.3 },
  { field: "spreadAsAtrPct", weight: 0.05, width: 0.5 },
  { field: "drawdownPct", weight: 0.1, width: 0.1 },
  { field: "price", weight: 0.1, width: 0.2 },
] as const;

export const NOTHING_TO_COMPARE = 0.5;

export interface Likeness {
  field: Exclude<keyof TradeContext, "text">;
  weight: number;
  /** From 0 to 1. */
  match: number;
}

/** One entry for each condition that both sides state. */
export function compareConditions(then: TradeContext, now: TradeContext): Likeness[] {
  const labels = LABELS.flatMap(({ field, weight }) =>
    then[field] && now[field] ? [{ field, weight, match: then[field] === now[field] ? 1 : 0 }] : [],
  );
  const measures = MEASURES.flatMap(({ field, weight, width }) => {
    const [was, is] = [then[field], now[field]];
    if (!was || is === undefined) return [];
    return [{ field, weight, match: Math.exp(-0.5 * ((was - is) / (width * Math.abs(was))) ** 2) }];
  });
  return [...labels, ...measures];
}

export function similarityOf(compared: readonly Likeness[]): number {
  if (compared.length === 0) return NOTHING_TO_COMPARE;
  const total = (part: (likeness: Likeness) => number): number => compared.reduce((sum, each) => sum + part(each), 0);
  return total(({ weight, match }) => weight * match) / total(({ weight }) => weight);
}
