import type { Actor } from "@/lib/core/actor";
import { dec } from "@/lib/core/decimal";
import type { Trade, TradeContext } from "@/lib/core/trade";
import { listTrades } from "@/lib/features/history";
import type { Gate } from "@/lib/gate/gate";
import type { Affect } from "../layers/affective";
import { RECENT_TRADES } from "../layers/read-layers";
import { type DecisionQuality, decisionQualityOf } from "./decision-quality";
import { type Legitimacy, legitimacyOf, type TrackRecord } from "./legitimacy";
import { knownTrades, readRecordLayers } from "./read-record";

// No rule of the gate reads either score.

export interface StrategyQuestion {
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
