import type { RecalledBelief, RecalledTrade } from "@/lib/core/messages/outcomes";
import type { Trade } from "@/lib/core/trade";
import type { Belief } from "../layers/semantic";
import type { Scored } from "./score";

export function presentTrade({ trade, ...scored }: Scored & { trade: Trade }): RecalledTrade {
  const { id, symbol, strategy = null, direction, closedAt, entryPrice, exitPrice, net, currency, r, decisionId } = trade;
  const figures = { qty: trade.peakQty, entryPrice, exitPrice, net, currency, r };
  const notes = { regime: trade.context?.regime ?? null, reflection: trade.reflection ?? null };
  return { type: "episodic", id, symbol, strategy, direction, closedAt, ...figures, ...notes, decisionId, ...scored };
}

export function presentBelief(belief: Belief, scored: Scored): RecalledBelief {
  const { id, symbol, strategy, proposition, confidence, sampleSize, drifting } = belief;
  return { type: "semantic", id, symbol, strategy, proposition, confidence, sampleSize, drifting, ...scored };
}
