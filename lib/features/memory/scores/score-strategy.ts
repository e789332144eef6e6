import type { Actor } from "@/lib/core/actor";
import { dec } from "@/lib/core/decimal";
import type { Trade, TradeContext } from "@/lib/core/trade";
import { listTrades } from "@/lib/features/history";
import type { Gate } from "@/lib/gate/gate";
import type { Affect } from "../layers/affective";
import { RECENT_TRADES } from "../layers/read-layers";
import type { Mood } from "../outcomes/score";
import { type DecisionQuality, decisionQualityOf } from "./decision-quality";
import { knownTrades, readRecordLayers } from "./read-record";

interface TrackRecord extends Mood {
  /** Of the strategy, in the symbol. */
  trades: number;
  /** Of the strategy, in the present regime and any symbol. */
  regimeTrades: number;
}

interface Legitimacy {
  score: number;
  tier: "full" | "reduced" | "skip";
  multiplier: number;
  factors: Record<keyof typeof PERCENT_WEIGHTS, number>;
}

const PERCENT_WEIGHTS = {
  sample_sufficiency: 30,
  memory_quality: 15,
  regime_confidence: 25,
  streak_state: 15,
  drawdown_state: 15,
} as const;

const RISING = [0.1, 0.4, 0.7, 1];
const stepScore = (value: number, thresholds: readonly number[], scores: readonly number[]): number =>
  scores[thresholds.filter((threshold) => value >= threshold).length] ?? 0;

/** TradeMemory's score, on its thresholds. It counts experience, and never looks at whether the strategy wins. */
export function legitimacyOf({ trades, regimeTrades, consecutiveLosses, drawdown }: TrackRecord): Legitimacy {
  const factors = {
    sample_sufficiency: stepScore(trades, [5, 15, 30], RISING),
    // A constant in TradeMemory too.
    memory_quality: 1,
    regime_confidence: stepScore(regimeTrades, [2, 5, 10], RISING),
    streak_state: stepScore(consecutiveLosses, [1, 3, 5], [1, 0.8, 0.5, 0.2]),
    drawdown_state: stepScore(drawdown, [0.05, 0.1, 0.2], RISING.toReversed()),
  };
  const names = Object.keys(factors) as (keyof typeof factors)[];
  // Whole thousandths, so that a score exactly on a tier's edge is not lost to rounding.
  const score = names.reduce((total, name) => total + Math.round(factors[name] * 10) * PERCENT_WEIGHTS[name], 0) / 1000;
  if (score >= 0.7) return { score, factors, tier: "full", multiplier: 1 };
  return score >= 0.4 ? { score, factors, tier: "reduced", multiplier: 0.5 } : { score, factors, tier: "skip", multiplier: 0 };
}

// No rule of the gate reads either score.

interface StrategyQuestion {
  account: string;
  strategy: string;
  symbol: string;
  context: TradeContext;
}

/** The strategy's trades in every symbol, newest first, and the state of the whole account. */
async function recordOf(gate: Gate, actor: Actor, question: StrategyQuestion): Promise<{ trades: Trade[]; affect: Affect }> {
  const { account, strategy } = question;
  const known = await knownTrades(gate, actor, { account, strategy });
  const trades = await listTrades(gate.store.db, { ...known, newestFirst: true, limit: RECENT_TRADES });
  return { trades, affect: (await readRecordLayers(gate, actor, { account })).affective };
}

export async function scoreLegitimacy(
  gate: Gate,
  actor: Actor,
  question: StrategyQuestion,
): Promise<Legitimacy & { record: TrackRecord; winRate: number | null }> {
  const { trades, affect } = await recordOf(gate, actor, question);
  const { regime } = question.context;
  const here = trades.filter(({ symbol }) => symbol === question.symbol);
  const regimeTrades = trades.filter(({ context }) => regime !== undefined && context?.regime === regime).length;
  const record = { trades: here.length, regimeTrades, drawdown: affect.drawdown, consecutiveLosses: affect.consecutiveLosses };
  const winRate = here.length === 0 ? null : here.filter(({ net }) => dec(net).gt(0)).length / here.length;
  return { ...legitimacyOf(record), record, winRate };
}

export async function scoreDecision(gate: Gate, actor: Actor, question: StrategyQuestion, qty: number): Promise<DecisionQuality> {
  const { trades, affect } = await recordOf(gate, actor, question);
  const kellyFraction = (await readRecordLayers(gate, actor, question)).procedural[0]?.kellyFraction ?? null;
  return decisionQualityOf({ now: gate.now(), context: question.context, qty, trades, kellyFraction, affect });
}
