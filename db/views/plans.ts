import type { Envelope } from "@/lib/core/events";
import { canonicalJson } from "@/lib/core/hash";
import { type Plan, planOfJournal } from "@/lib/core/plan";
import type { Statement } from "../database";
import { insert, type Projection, update } from "./sql";

function planRow({ seq, account }: Envelope, plan: Plan, importId?: string): Statement {
  return insert("plans", {
    account,
    id: plan.id,
    seq,
    import_id: importId,
    expires_at: plan.expiresAt,
    plan: canonicalJson(plan),
  });
}

export const plansProjection: Projection = {
  "plan.created": (event) => [planRow(event, event.body.plan)],
  "history.chunk": (event) =>
    (event.body.plans ?? [])
      .flatMap((stated) => planOfJournal(stated) ?? [])
      .map((plan) => planRow(event, plan, event.body.importId)),
  "plan.cancelled": ({ seq, account, body }) => [update("plans", { account, id: body.planId }, { cancelled_seq: seq })],
};
