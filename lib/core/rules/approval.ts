import { type DecimalText, dec, nonNegativeDecimal, sum, text } from "../decimal";
import { value } from "../instruments/value";
import { HOUR_MS, iso, msOf } from "../time";
import { contractOf } from "../world/figures";
import { PRICE_FIELDS } from "../world/ticks";
import { cutoffOf } from "../world/world";
import { count, finding, isAbove, type KeyDefinitions, RETAKE, type Rules, reason, seconds } from "./rule";
import type { PlannedOrder, PolicyInput } from "./types";

const DEFAULT_WAITING_HOLDS = 50;

export const APPROVAL_KEYS = {
  approvalNotional: {
    schema: nonNegativeDecimal.optional(),
    kind: "money",
    group: "Approval",
    label: "Approval from",
    help: "At or above this, an entry waits for a person. The last hour's unapproved entries in that symbol and side count too.",
    starter: { value: "500", comment: "An entry worth this much or more waits for a person." },
    otherWords: "threshold",
  },
  secondApprovalNotional: {
    schema: nonNegativeDecimal.optional(),
    kind: "money",
    group: "Approval",
    label: "Two people from",
    help: "At or above this, a held entry needs two different people. The last hour's entries in that symbol and side that had fewer than two approvals count too. It needs approvalNotional, and may not be below it.",
    otherWords: "two people",
  },
  approvalTtlSeconds: {
    schema: seconds.default(900),
    kind: "seconds",
    group: "Approval",
    label: "Time to approve",
    help: "How long a held order waits.",
  },
  maxWaitingHolds: {
    schema: count.default(DEFAULT_WAITING_HOLDS),
    kind: "count",
    group: "Approval",
    label: "Orders waiting",
    help: "The most orders that may wait for a person at once.",
    otherWords: "held queue",
  },
} satisfies KeyDefinitions;

export const APPROVAL_RULES = {
  approval_required: {
    ...reason("policy", "money", "Approval threshold", "it needs a person's approval"),
    advice: "Repeat the same request to see how it stands. Do not send it under a new id.",
    since: 1,
    keys: ["approvalNotional"],
    needs: ["lotValues"],
    async facts(past, world, { approvalNotional, secondApprovalNotional }, order) {
      if (approvalNotional === undefined || !order) return {};
      const valueBelow = async (approvals: 1 | 2): Promise<DecimalText> =>
        text(sum(await past.valuesApprovedLessThan(approvals, iso(msOf(cutoffOf(world)) - HOUR_MS), order)));
      return {
        unapprovedNotional: await valueBelow(1),
        ...(secondApprovalNotional !== undefined && { notApprovedTwiceNotional: await valueBelow(2) }),
      };
    },
    hold({ now, mandate: { approvalNotional: limit }, past, approvedQty }, { order, qty, price }) {
      if (limit === undefined || approvedQty !== undefined) return null;
      const total = value(contractOf(now, order.symbol), qty, price).plus(past.unapprovedNotional ?? 0);
      return finding(total.lt(limit), total, limit);
    },
    conflicts: ({ approvalNotional, secondApprovalNotional }) => [
      secondApprovalNotional !== undefined &&
        approvalNotional === undefined && { path: ["secondApprovalNotional"], message: "it needs approvalNotional" },
      isAbove(approvalNotional, secondApprovalNotional) && {
        path: ["secondApprovalNotional"],
        message: `it may not be below approvalNotional, which is ${approvalNotional}`,
      },
    ],
    warnings: ({ approvalNotional, approvalTtlSeconds, maxOrderNotional }) => [
      isAbove(approvalNotional, maxOrderNotional) &&
        "approvalNotional is above maxOrderNotional, so no single order is ever held: only several within an hour can reach it.",
      approvalNotional !== undefined && approvalTtlSeconds === 0 && "approvalTtlSeconds is 0, so every hold expires at once.",
    ],
  },
  too_many_holds: {
    ...reason("policy", "count", "Orders waiting", "too many orders would be waiting for approval"),
    advice: "Withdraw a held order with cancel, or wait for one to be answered.",
    since: 2,
    keys: ["maxWaitingHolds"],
    needs: [],
    heldEntry({ now, mandate: { maxWaitingHolds: limit = DEFAULT_WAITING_HOLDS } }) {
      const waiting = (now.mandate.waitingHolds ?? 0) + 1;
      return finding(waiting <= limit, waiting, limit);
    },
    warnings: ({ approvalNotional, maxWaitingHolds }) => [
      approvalNotional !== undefined &&
        maxWaitingHolds === 0 &&
        "maxWaitingHolds is 0, so an entry that needs approval is rejected.",
    ],
  },
  terms_changed: {
    ...reason("execution", "text", "Terms as held", "the venue's tick or multiplier had changed the terms that were held"),
    advice: RETAKE,
    since: 2,
    keys: [],
    needs: [],
    entry({ now, approvedTerms }, order) {
      if (!approvedTerms) return null;
      const held = { multiplier: "1", ...approvedTerms };
      const terms = { ...order, multiplier: contractOf(now, order.symbol)?.multiplier ?? "1" };
      const field = ([...PRICE_FIELDS, "multiplier"] as const).find((name) => !dec(terms[name] ?? 0).eq(held[name] ?? 0));
      return field ? finding(false, `${field} ${terms[field]}`, `${field} ${held[field]}`) : null;
    },
  },
  approval_declined: {
    ...reason("policy", "text", "Approved", "an operator declined it"),
    advice: "Do not send it again unchanged.",
    since: 1,
    keys: [],
    needs: [],
    endsHold: true,
  },
  approval_expired: {
    ...reason("policy", "text", "Approved in time", "nobody approved it in time"),
    advice: RETAKE,
    since: 1,
    keys: ["approvalTtlSeconds"],
    needs: [],
    endsHold: true,
  },
  approval_withdrawn: {
    ...reason("model", "text", "Still wanted", "it was withdrawn before anyone approved it"),
    advice: RETAKE,
    since: 2,
    keys: [],
    needs: [],
    endsHold: true,
  },
} satisfies Rules;

/** How many people an order needs, at its plan's price. An exit is never kept waiting for a second one. */
export function approvalsNeededFor(
  plan: PlannedOrder,
  { mandate: { secondApprovalNotional: limit }, past }: Pick<PolicyInput, "mandate" | "past">,
): 1 | 2 {
  if (limit === undefined || plan.role === "exit") return 1;
  if (plan.price === null) return 2;
  const total = value(plan, plan.terms.qty, plan.price).plus(past.notApprovedTwiceNotional ?? 0);
  return total.lt(limit) ? 1 : 2;
}
