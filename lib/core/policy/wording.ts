import { type Action, signOf } from "../action";
import { dec, rounded } from "../decimal";
import type { Hold } from "../messages/decisions";
import type { OrderStatus } from "../order";
import { type ReasonCode, RULES } from "../rules";
import { SUPPORT_RULES } from "../rules/margin";
import type { Check, Judgement, PolicyInput } from "../rules/types";
import type { Unit, Verdict } from "../verdict";
import { availableOf, positionOf } from "../world/figures";

const SUFFIXES: Partial<Record<Unit, string>> = { seconds: " s", days: " days", bps: " bps", percent: "%", times: "×" };
const isFigure = (value: string): boolean => /^-?\d+(\.\d+)?$/.test(value);
const capitalised = (clause: string): string => clause.charAt(0).toUpperCase() + clause.slice(1);

export function figure(value: string, unit: Unit): string {
  const exact = unit === "qty" || unit === "times" || dec(value).abs().lt(1) ? value : rounded(dec(value));
  const short = unit === "money" ? exact.replace(/\.\d$/, "$&0") : exact;
  return short.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ",")) + (SUFFIXES[unit] ?? "");
}

function failureOf(code: ReasonCode, checks: readonly Check[]): string {
  const { failure, unit } = RULES[code];
  const found = checks.find((each) => each.code === code && !each.passed);
  const hasFigures = found && isFigure(found.actual) && isFigure(found.limit) && !dec(found.limit).eq(0);
  const figures = hasFigures ? ` (${figure(found.actual, unit)} against ${figure(found.limit, unit)})` : "";
  if (code === "unsupported_order" && found && /^(the venue|an option)/.test(found.limit))
    return `it is ${found.actual}, and ${found.limit}`;
  if (found?.limit.startsWith("the liquidation price")) return `${found.actual} would lie beyond ${found.limit}`;
  if (found && code in SUPPORT_RULES && found.limit === "supported") return `${failure} (${found.actual.replace(/\.$/, "")})`;
  return failure + (found?.inSnapshot ? " in the snapshot seen" : "") + figures;
}

const MOST_REASONS_SPELLED = 2;
const POSITION_LIMITS: readonly ReasonCode[] = ["position_quantity", "position_notional", "concentration", "position_risk"];

function reasonsOf(codes: readonly ReasonCode[], checks: readonly Check[]): string {
  const spelled = codes.slice(0, MOST_REASONS_SPELLED).map((code) => failureOf(code, checks));
  const more = codes.length - spelled.length;
  return spelled.join(" and ") + (more > 0 ? `, with ${more} more ${more === 1 ? "rule" : "rules"} failing` : "");
}

function describeAction(action: Action): string {
  switch (action.type) {
    case "order": {
      const size = action.qty === undefined ? `${figure(action.notional ?? "0", "money")} worth of` : figure(action.qty, "qty");
      return `${action.side} ${size} ${action.symbol}${action.limitPrice ? ` at ${action.limitPrice}` : ""}`;
    }
    case "close":
      return `close ${action.qty ? `${figure(action.qty, "qty")} of ` : ""}${action.symbol}`;
    case "set_stop":
      return `set the stop of ${action.symbol} at ${action.stopLoss}`;
    case "cancel":
      return `cancel ${action.leg ? `the ${action.leg === "stopLoss" ? "stop" : "target"} of ` : ""}order ${action.requestId}`;
    case "no_trade":
      return "make no trade";
  }
}

/** Says so when the model sized its order on capital that went while it was thinking. */
function capitalLostMeanwhile(
  { seen, now, mandate }: PolicyInput,
  codes: readonly ReasonCode[],
  changed: readonly string[],
): string | null {
  if (!seen || !codes.includes("insufficient_capital")) return null;
  const before = availableOf(seen.world, seen.mandate);
  const used = before.minus(availableOf(now, mandate));
  const cause = changed.some((name) => name.startsWith("positions."))
    ? "a fill"
    : changed.includes("orders")
      ? "another order"
      : null;
  if (!cause || used.lte(0)) return null;
  return `${cause} used ${figure(used.toString(), "money")} of the ${figure(before.toString(), "money")} available while the model was thinking`;
}

/** Says so when the position grew while the model was thinking, and left less room under a limit. */
function roomLostMeanwhile(
  { seen, now, action }: PolicyInput,
  codes: readonly ReasonCode[],
  checks: readonly Check[],
): string | null {
  if (!seen || action.type !== "order" || !codes.some((code) => POSITION_LIMITS.includes(code))) return null;
  const grown = positionOf(now, action.symbol).minus(positionOf(seen.world, action.symbol)).times(signOf(action.side));
  if (grown.lte(0)) return null;
  return `a fill added ${figure(grown.toString(), "qty")} while the model was thinking and ${reasonsOf(codes, checks)}`;
}

export interface SummaryContext {
  changed: readonly string[];
  /** True for an evaluation, and in an account that only judges. */
  hypothetical: boolean;
}

function outcomeOf(
  input: PolicyInput,
  { verdict, codes, checks, plan }: Judgement,
  { changed, hypothetical }: SummaryContext,
): string {
  const approved = input.approvedQty !== undefined;
  const was = (many = false): string => (hypothetical ? "would have been" : many ? "were" : "was");
  const qty = plan ? figure(plan.terms.qty, "qty") : "";
  const sent = plan ? `${qty} ${was(qty !== "1")} sent` : `it ${was()} passed to the venue`;
  const meanwhile = capitalLostMeanwhile(input, codes, changed) ?? roomLostMeanwhile(input, codes, checks);
  // A read that the gate held back fails the rules about state too, but the venue is not to blame for those.
  const heldBack = codes.includes("rate_reserved") && input.now.venue.market === "unavailable";
  const why = (approved ? null : meanwhile) ?? reasonsOf(heldBack ? ["rate_reserved"] : codes, checks);

  if (approved && plan) return `It was held, approved and checked again, and ${sent}.`;
  if (approved) return `It was held and approved, but by then ${why}, so it was rejected.`;
  if (plan?.firstStep === "await_position")
    return `The venue shows a position that its fills do not, so the close of ${qty} ${was()} set to wait until that is confirmed.`;
  if (verdict === "allowed") return `${plan?.role === "exit" ? "That reduces the position" : "Every rule passed"}, so ${sent}.`;
  if (verdict === "resized") return `${capitalised(why)}, so ${sent}.`;
  if (verdict === "held") return `${capitalised(reasonsOf(codes, checks))}, so ${qty} ${was(qty !== "1")} held.`;
  if (verdict === "abstained") return `${capitalised(why)}, so the gate ${hypothetical ? "would have " : ""}abstained.`;
  return `${capitalised(why)}, so it ${was()} rejected.`;
}

/** What was asked and what came of it, in plain words. */
export function summarise(input: PolicyInput, judgement: Judgement, context: SummaryContext): string {
  if (judgement.verdict === "no_trade") return "Chose not to trade.";
  const asked = input.action.type === "no_trade" ? "Made no trade." : `Asked to ${describeAction(input.action)}.`;
  if (input.action.type === "no_trade" && judgement.verdict === "abstained") {
    return `${asked} ${capitalised(reasonsOf(judgement.codes, judgement.checks))}, so this counts as abstaining and not as a choice.`;
  }
  return `${asked} ${outcomeOf(input, judgement, context)}`;
}

/** Added to the summary when a hold ends without being judged again. */
export const holdEnding = (codes: readonly ReasonCode[]): string => `Then ${reasonsOf(codes, []).replace(" has ", " ")}.`;

export const ORDER_ENDINGS: Partial<Record<OrderStatus, string>> = {
  refused: "The venue refused it.",
  unknown: "The venue has not said what became of it.",
  not_placed: "It never reached the venue.",
};

const ORDER_ADVICE: Record<OrderStatus, string> = {
  pending: "The order is being sent. Repeat the same request to see how it stands.",
  working: "The order is working at the venue. Repeat the same request to see how it stands.",
  partially_filled: "The order is partly filled. Repeat the same request to see how it stands.",
  filled: "The order is filled. Take a new snapshot before the next decision.",
  cancelled: "The order was cancelled. Take a new snapshot before the next decision.",
  expired: "The order expired. Take a new snapshot before the next decision.",
  refused: "The venue refused the order. Take a new snapshot, and use a new request id for another try.",
  unknown: "The venue may or may not have the order. Do not send it under a new id: repeat the same request until it is known.",
  not_placed:
    "The order never reached the venue. Repeat the same request, with a new snapshot, to have it judged and sent again.",
};

/** What the agent can do next. */
export function adviceFor(verdict: Verdict, codes: readonly ReasonCode[], order: OrderStatus | null, hold: Hold | null): string {
  if (verdict === "held" && hold?.approvalsNeeded === 2) {
    const progress =
      hold.approvals === 0
        ? "It needs two different people to approve it."
        : "One person has approved it, and it waits for a second.";
    return `${progress} ${RULES.approval_required.advice}`;
  }
  if (verdict === "held") return hold ? RULES.approval_required.advice : "A proposal with these terms would wait for a person.";
  if (verdict === "rejected" || verdict === "abstained") return [...new Set(codes.map((code) => RULES[code].advice))].join(" ");
  return order ? ORDER_ADVICE[order] : "Take a new snapshot before the next decision.";
}
