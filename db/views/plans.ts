import { canonicalJson } from "@/lib/core/hash";
import { insert, type Projection, update } from "./sql";

export const plansProjection: Projection = {
  "plan.created": ({ seq, account, body: { plan } }) => [
    insert("plans", { account, id: plan.id, seq, expires_at: plan.expiresAt, plan: canonicalJson(plan) }),
  ],
  "plan.cancelled": ({ seq, account, body }) => [update("plans", { account, id: body.planId }, { cancelled_seq: seq })],
};
