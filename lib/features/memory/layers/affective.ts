import { type Decimal, type DecimalText, dec, max, text } from "@/lib/core/decimal";
import type { RoundTrip } from "@/lib/core/trade";

export const DEFAULT_CONFIDENCE = 0.5;
/** A convention, and not the account's money: a list of trades does not say what the account held. */
export const NOMINAL_EQUITY: DecimalText = "10000";
const MAX_DISPOSITION_RATIO = 2;

export interface Affect {
  confidence: number;
  riskAppetite: number;
  consecutiveWins: number;
  consecutiveLosses: number;
  /** The currency with the most trades. Equity, peak and drawdown count no other. Null with no trades. */
  currency: string | null;
  /** The nominal 10,000 plus net results. */
  equity: DecimalText;
  peakEquity: DecimalText;
  /** From the peak, from 0 to 1. */
  drawdown: number;
}

export const DRAWDOWN_ADVICE = ["normal", "reduce_size", "stop_trading"] as const;

/** TradeMemory's thresholds. This is advice to the agent: only the mandate limits an order. */
export function adviceAt(drawdown: number): (typeof DRAWDOWN_ADVICE)[number] {
  if (drawdown > 0.6) return "stop_trading";
  return drawdown > 0.3 ? "reduce_size" : "normal";
}

interface Curve {
  currency: string | null;
  trades: number;
  equity: Decimal;
  peak: Decimal;
}
const newCurve = (currency: string | null): Curve => ({
  currency,
  trades: 0,
  equity: dec(NOMINAL_EQUITY),
  peak: dec(NOMINAL_EQUITY),
});

export class AffectAccumulator {
  private confidence = DEFAULT_CONFIDENCE;
  private appetiteTenths = 10;
  private consecutiveWins = 0;
  private consecutiveLosses = 0;
  private readonly curves = new Map<string, Curve>();

  add(
    { confidence = DEFAULT_CONFIDENCE, currency }: Pick<RoundTrip, "confidence" | "currency">,
    net: Decimal,
    dispositionRatio: number | null,
  ): void {
    this.confidence = 0.3 * confidence + 0.7 * this.confidence;
    this.consecutiveWins = net.gt(0) ? this.consecutiveWins + 1 : 0;
    this.consecutiveLosses = net.lt(0) ? this.consecutiveLosses + 1 : 0;
    if ((dispositionRatio ?? 0) > MAX_DISPOSITION_RATIO) this.appetiteTenths = Math.max(1, this.appetiteTenths - 1);
    const before = this.curves.get(currency) ?? newCurve(currency);
    const equity = before.equity.plus(net);
    this.curves.set(currency, { currency, trades: before.trades + 1, equity, peak: max(before.peak, equity) });
  }

  affect(): Affect {
    const { currency, equity, peak } = [...this.curves.values()].reduce((a, b) => (b.trades > a.trades ? b : a), newCurve(null));
    return {
      confidence: this.confidence,
      riskAppetite: this.appetiteTenths / 10,
      consecutiveWins: this.consecutiveWins,
      consecutiveLosses: this.consecutiveLosses,
      currency,
      equity: text(equity),
      peakEquity: text(peak),
      drawdown: Math.min(1, Number(peak.minus(equity).div(peak))),
    };
  }
}
