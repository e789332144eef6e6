import type { Action, Side } from "../action";
import type { OrderStatus } from "../order";
import type { ReasonCode } from "../rules";
import type { Verdict } from "../verdict";

export const MAX_RECENT_DECISIONS = 5;

/**
 * A kind of decision that the account made lately. It has no time, count, size or rationale: agents turn the first two
 * into a rhythm to trade by, and the others into precedent.
 */
export interface RecentDecision {
  type: Action["type"];
  symbol: string | null;
  side: Side | null;
  verdict: Verdict;
  codes: ReasonCode[];
  orderStatus: OrderStatus | null;
}

function lineOf({ type, symbol, side, verdict, codes, orderStatus }: RecentDecision): string {
  if (verdict === "no_trade") return "- chose not to trade";
  const what = [type === "order" ? side : type, symbol].filter(Boolean).join(" ");
  return `- ${what}: ${verdict}${codes.length > 0 ? ` (${codes.join(", ")})` : ""}${orderStatus ? `, order ${orderStatus}` : ""}`;
}

/** Takes them newest first. */
export const decisionLines = (decisions: RecentDecision[]): string[] =>
  [...new Set(decisions.map(lineOf))].slice(0, MAX_RECENT_DECISIONS);
