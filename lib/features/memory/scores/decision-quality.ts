import { dec } from "@/lib/core/decimal";
import type { IsoTime } from "@/lib/core/time";
import type { RoundTrip, TradeContext } from "@/lib/core/trade";
import type { Affect } from "../layers/affective";
import { CALM, rank, scoreTrades } from "../outcomes/score";

interface Intent {
  now: IsoTime;
  context: TradeContext;
  qty: number;
  /** The strategy's trades, newest first. */
  trades: readonly RoundTrip[];
  kellyFraction: number | null;
  affect: Pick<Affect, "drawdown" | "consecutiveLosses" | "confidence">;
}

interface Factor {
  score: number;
  max: number;
  description: string;
}

export interface DecisionQuality {
  score: number;
  tier: "go" | "caution" | "skip";
  multiplier: number;
  factors: Record<string, Factor>;
}

const BEST = 2;
const factor = (score: number, description: string): Factor => ({
  score: Number(Math.min(BEST, Math.max(0, score)).toFixed(3)),
  max: BEST,
  description,
});
const neutral = (lacking: string): Factor => factor(1, `Neutral: ${lacking}.`);
const mean = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0) / values.length;
const winRateOf = (trades: readonly RoundTrip[]): number => mean(trades.map(({ net }) => (dec(net).gt(0) ? 1 : 0)));
const percent = (share: number): string => `${Math.round(share * 100)}%`;

function regimeMatch({ trades, context: { regime } }: Intent): Factor {
  const alike = trades.filter(({ context }) => regime !== undefined && context?.regime === regime);
  if (alike.length === 0) return neutral("no trades are known in this regime");
  const [here, overall] = [winRateOf(alike), winRateOf(trades)];
  const description = `Won ${percent(here)} of ${alike.length} in this regime, and ${percent(overall)} of ${trades.length} in all.`;
  return factor(overall > 0 ? (BEST * here) / overall : BEST, description);
}

function positionSizing({ qty, kellyFraction }: Intent): Factor {
  if (!kellyFraction) return neutral("there is no Kelly fraction above zero");
  const description = `Compares the lot size ${qty} with the Kelly fraction ${kellyFraction.toFixed(3)}, though their units differ.`;
  return factor(BEST * Math.exp(-1.5 * Math.abs(qty / kellyFraction - 1)), description);
}

function bestRecalled({ trades, now, context }: Intent, pool: number, limit: number): { score: number; trade: RoundTrip }[] {
  return rank(scoreTrades(trades.slice(0, pool), { now, context, order: "outcome", mood: CALM }), "outcome", limit);
}

function processAdherence(intent: Intent): Factor {
  const scores = bestRecalled(intent, 100, 3).map(({ score }) => score);
  if (scores.length === 0) return neutral("the strategy has no trades");
  return factor(0.5 + (1.5 * mean(scores)) / 0.7, `Mean recall score ${mean(scores).toFixed(3)}, from ${scores.length}.`);
}

function riskState({ affect: { drawdown, consecutiveLosses, confidence } }: Intent): Factor {
  const description = `Drawdown ${percent(drawdown)}, losses in a row ${consecutiveLosses}, confidence ${confidence.toFixed(2)}.`;
  if (drawdown > 0.2 || consecutiveLosses > 4) return factor(0, description);
  const forDrawdown = 0.5 * [0.05, 0.1].filter((step) => drawdown >= step).length;
  const forStreak = 0.3 * [2, 3].filter((step) => consecutiveLosses >= step).length;
  return factor(BEST - forDrawdown - forStreak - (confidence < 0.6 ? 0.4 : 0), description);
}

function historicalPattern(intent: Intent): Factor {
  const results = bestRecalled(intent, 200, 5).flatMap(({ trade }) => trade.r ?? []);
  if (results.length === 0) return neutral("no recalled trade has an R");
  return factor(1 + Math.tanh(mean(results)), `Mean R ${mean(results).toFixed(2)}, from ${results.length}.`);
}

/** TradeMemory's decision quality score, from 0 to 10. Its authors call its validation invalid. */
export function decisionQualityOf(intent: Intent): DecisionQuality {
  const factors = {
    regime_match: regimeMatch(intent),
    position_sizing: positionSizing(intent),
    process_adherence: processAdherence(intent),
    risk_state: riskState(intent),
    historical_pattern: historicalPattern(intent),
  };
  const total = Object.values(factors).reduce((sum, { score }) => sum + score, 0);
  const score = Number(total.toFixed(2));
  if (score >= 5) return { score, factors, tier: "go", multiplier: 1 };
  return score >= 3 ? { score, factors, tier: "caution", multiplier: 0.5 } : { score, factors, tier: "skip", multiplier: 0 };
}
