import { createHash } from "node:crypto";
import { conditionsOf, type EntryCondition, type StrategyCandidate } from "./candidate";

const SIGNS = { gt: ">", gte: "≥", lt: "<", lte: "≤", eq: "=", neq: "≠" } as const;

function describeCondition(condition: EntryCondition): string {
  if (condition.op === "between") return `${condition.field} from ${condition.value[0]} to ${condition.value[1]}`;
  if (condition.op === "in") return `${condition.field} in (${[...new Set(condition.value.map(String))].sort().join(", ")})`;
  return `${condition.field} ${SIGNS[condition.op]} ${condition.value}`;
}

/** The whole rule in words, whatever it is named and however its conditions are ordered. It holds no free text. */
export function describeRule(candidate: StrategyCandidate): string {
  const { stop_loss_atr, take_profit_atr, trailing_stop_atr, max_holding_bars } = candidate.exit_condition;
  const conditions = [...new Set(conditionsOf(candidate).map(describeCondition))].sort();
  const exits = [
    stop_loss_atr && `stop ${stop_loss_atr} ATR`,
    take_profit_atr && `target ${take_profit_atr} ATR`,
    trailing_stop_atr && `trail ${trailing_stop_atr} ATR`,
    max_holding_bars && `hold at most ${max_holding_bars} ${max_holding_bars === 1 ? "bar" : "bars"}`,
  ];
  const side = candidate.entry_condition.direction === "long" ? "Long" : "Short";
  return `${side} ${conditions.length > 0 ? `when ${conditions.join(" and ")}` : "always"}; ${exits.filter(Boolean).join(", ")}`;
}

/** The same rule has the same id under any name. */
export function candidateId(candidate: StrategyCandidate): string {
  return createHash("sha256").update(describeRule(candidate)).digest("hex").slice(0, 12);
}
