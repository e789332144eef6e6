import { askedSizeOf } from "@/db/past-facts";
import type { Observation } from "@/lib/core/account/build-world";
import { noteContracts } from "@/lib/core/account/contracts";
import type { Draft } from "@/lib/core/account/draft";
import { owedByExit, standingLegs } from "@/lib/core/account/exit-steps";
import { moveOrder } from "@/lib/core/account/orders";
import { inPlaceOf, placingsIn } from "@/lib/core/account/restore-legs";
import type { ActionOf } from "@/lib/core/action";
import { sum, text } from "@/lib/core/decimal";
import type { Judged, Proposed } from "@/lib/core/events/events";
import { hashOf } from "@/lib/core/hash";
import { CLAIM_SECONDS, clientOrderIdOf, decisionIdIn, type Order, stopsAmong } from "@/lib/core/order";
import { approvalsNeededFor } from "@/lib/core/rules/approval";
import type { PlannedOrder } from "@/lib/core/rules/types";
import { nextDayStart, plusSeconds } from "@/lib/core/time";

/** What must reach the venue once the commit is durable: an order that this caller has claimed or must clear the way for, or changes to stored orders. */
export type VenueWork = Order | "enforce" | null;

function openHold(draft: Draft, { decisionId, circumstances: { past } }: Judged, plan: PlannedOrder): void {
  const { terms } = plan;
  const needsTwo = approvalsNeededFor(plan, { mandate: draft.state.mandate.rules, past }) === 2;
  const expiresAt = plusSeconds(draft.now, draft.state.mandate.rules.approvalTtlSeconds);
  const fingerprint = hashOf({ account: draft.account, decisionId, terms, expiresAt }).slice(0, 16);
  draft.emit("hold.opened", { decisionId, qty: terms.qty, fingerprint, expiresAt, ...(needsTwo && { approvalsNeeded: 2 }) });
}

/** Longer than a regular stock session, and shorter than the night between two. */
const DAY_ENTRY_SECONDS = 16 * 3600;

/** A leg that is still owed may have been asked for again since the read. Only the next read can tell. */
function mayMeetLeg({ state }: Draft, symbol: string, { read, traits }: Observation): boolean {
  if (read.legsUnderWay?.includes(symbol)) return true;
  return traits.separateLegs === true && !traits.reduceOnly && placingsIn(state, symbol).length > 0;
}

/** An exit that has steps to take is stored unclaimed, with the stop that it will owe. */
function clearingOf(draft: Draft, { firstStep, role, terms }: PlannedOrder, observation: Observation): Partial<Order> {
  const awaitsLeg = role === "exit" && mayMeetLeg(draft, terms.symbol, observation);
  if (!firstStep && awaitsLeg)
    return { doubtAt: null, clearing: { step: "wait", since: draft.now, legsAsked: false, mayGoUnseen: true } };
  if (!firstStep) return {};
  const step = awaitsLeg && firstStep === "cancel_legs" ? "wait" : firstStep;
  return {
    doubtAt: null,
    clearing: { step, since: draft.now, legsAsked: step === "cancel_legs" },
    ...owedByExit(
      draft,
      terms,
      firstStep === "confirm" || firstStep === "await_position" ? [] : standingLegs(draft.state, terms.symbol),
    ),
  };
}

/** From this commit on, the order reserves its capital and exposure, whatever becomes of its sender. */
function placeOrder(
  draft: Draft,
  { decisionId, requestId, action }: Proposed,
  plan: PlannedOrder,
  approvals: number,
  observation: Observation,
): Order | null {
  const order: Order = {
    decisionId,
    requestId,
    ordinal: draft.state.version,
    payload: { clientOrderId: clientOrderIdOf(decisionId), ...plan.terms },
    role: plan.role,
    price: plan.price,
    ...(plan.multiplier && { multiplier: plan.multiplier }),
    status: "pending",
    venueOrderId: null,
    liveQty: plan.terms.qty,
    filledQty: "0",
    fee: "0",
    doubtAt: plusSeconds(draft.now, CLAIM_SECONDS),
    cancelWanted: false,
    ...clearingOf(draft, plan, observation),
    ...(plan.sizedOnView && { sizedOnView: true }),
    ...(plan.gateEndsDay && { endsBy: plusSeconds(draft.now, DAY_ENTRY_SECONDS) }),
    ...(plan.endsAtMidnight && { endsBy: nextDayStart(draft.now, "UTC") }),
  };
  const sent = !draft.state.config.judgeOnly;
  const approval = { approved: approvals > 0, ...(approvals > 1 && ({ approvedTwice: true } as const)) };
  draft.emit("order.placed", { order, askedSize: askedSizeOf(action), ...approval, sent });
  return sent ? order : null;
}

function requestCancel(
  draft: Draft,
  { decisionId, agent }: Proposed,
  { leg }: ActionOf<"cancel">,
  judged: Judged,
  traits: Observation["traits"],
): void {
  const { target } = judged.circumstances.past;
  if (!target) return;
  const { clientOrderId, symbol } = target;
  const targetId = decisionIdIn(clientOrderId) ?? "";
  const order = draft.state.orders[targetId];
  if (target.held)
    draft.emit("hold.ended", { decisionId: targetId, status: "withdrawn", by: agent, codes: ["approval_withdrawn"] });
  else if (order && !leg) moveOrder(draft, order, null, { cancelWanted: true }, { cause: "cancel_requested", by: agent });
  else {
    const stops = stopsAmong(draft.state.legs).filter(({ parentClientOrderId }) => parentClientOrderId === clientOrderId);
    const splits = leg === "takeProfit" && traits.linkedLegs && traits.separateLegs;
    const kept = splits && stops[0] && { keepsStop: { price: stops[0].price, qty: text(sum(stops.map(({ qty }) => qty))) } };
    draft.emit("instruction.given", {
      decisionId,
      instruction: { kind: "cancel_leg", clientOrderId, symbol, leg: leg ?? "stopLoss", ...kept },
    });
  }
}

/** Emits a verdict together with all that follows from it, so that neither is ever stored without the other. */
export function commitVerdict(
  draft: Draft,
  proposed: Proposed,
  judged: Judged,
  { read, traits }: Observation,
  approvals = 0,
): VenueWork {
  draft.emit("decision.judged", judged);
  const { action, decisionId } = proposed;
  const { verdict, plan } = judged;
  const { judgeOnly } = draft.state.config;
  if (proposed.kind === "evaluation") return null;

  if (verdict === "held" && plan && !judgeOnly) openHold(draft, judged, plan);
  if (verdict !== "allowed" && verdict !== "resized") return null;
  if (plan) {
    const order = placeOrder(draft, proposed, plan, approvals, { read, traits });
    noteContracts(draft, read);
    return order;
  }
  if (judgeOnly) return null;

  if (action.type === "cancel") requestCancel(draft, proposed, action, judged, traits);
  if (action.type === "set_stop") {
    const instruction = {
      kind: "set_stop",
      clientOrderId: clientOrderIdOf(decisionId),
      symbol: action.symbol,
      stopLoss: judged.onTick?.stopLoss ?? action.stopLoss,
    } as const;
    draft.emit("instruction.given", { decisionId, instruction: inPlaceOf(draft, instruction, []) });
  }
  return "enforce";
}
