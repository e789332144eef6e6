import { nonNegativeDecimal, sum, text } from "../decimal";
import { HOUR_MS, iso, msOf } from "../time";
import { cutoffOf } from "../world/world";
import { finding, isAbove, type KeyDefinitions, RETAKE, type Rules, reason, seconds } from "./rule";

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
  approvalTtlSeconds: {
    schema: seconds.default(900),
    kind: "seconds",
    group: "Approval",
    label: "Time to approve",
    help: "How long a held order waits.",
  },
} satisfies KeyDefinitions;

export const APPROVAL_RULES = {
  approval_required: {
    ...reason("policy", "money", "Approval threshold", "it needs a person's approval"),
    advice: "Repeat the same request to see how it stands. Do not send it under a new id.",
    since: 1,
    keys: ["approvalNotional"],
    needs: ["lotValues"],
    async facts(past, world, { approvalNotional }, order) {
      if (approvalNotional === undefined || !order) return {};
      return { unapprovedNotional: text(sum(await past.unapprovedValues(iso(msOf(cutoffOf(world)) - HOUR_MS), order))) };
    },
    hold({ mandate: { approvalNotional: limit }, past, approvedQty }, { qty, price }) {
      if (limit === undefined || approvedQty !== undefined) return null;
      const total = qty.times(price).plus(past.unapprovedNotional ?? 0);
      return finding(total.lt(limit), total, limit);
    },
    warnings: ({ approvalNotional, approvalTtlSeconds, maxOrderNotional }) => [
      isAbove(approvalNotional, maxOrderNotional) &&
        "approvalNotional is above maxOrderNotional, so no single order is ever held: only several within an hour can reach it.",
      approvalNotional !== undefined && approvalTtlSeconds === 0 && "approvalTtlSeconds is 0, so every hold expires at once.",
    ],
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
} satisfies Rules;
