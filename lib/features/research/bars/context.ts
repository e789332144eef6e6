import type { TradeContext } from "@/lib/core/trade";
import { valueAt } from "./columns";
import { type Features, LABELS, type LabelField } from "./features";

/** The conditions at the close of a bar, as recall compares them. What is not known is left out. */
export function contextAt(features: Features, index: number): TradeContext {
  const label = (field: LabelField): string | undefined => LABELS[field][valueAt(features[field], index)];
  const context: TradeContext = {
    regime: label("regime"),
    volatilityRegime: label("volatility_regime"),
    session: label("session"),
    atrD1: valueAt(features.atr_d1, index),
    atrH1: valueAt(features.atr_h1, index),
    price: valueAt(features.price, index),
  };
  return Object.fromEntries(Object.entries(context).filter(([, value]) => value !== undefined && !Number.isNaN(value)));
}
