import { z } from "zod";
import { SIDES } from "@/lib/core/action";
import { decisionSchema, HOLD_STATUSES } from "@/lib/core/messages/decisions";
import { ORDER_STATUSES } from "@/lib/core/order";
import { decisionFilterSchema } from "@/lib/features/decisions/list/list-decisions";
import { keyedRoute } from "../route";

const itemSchema = decisionSchema
  .pick({
    id: true,
    url: true,
    account: true,
    kind: true,
    evidence: true,
    at: true,
    agent: true,
    strategy: true,
    requestId: true,
    verdict: true,
    codes: true,
    flags: true,
    summary: true,
  })
  .extend({
    model: z.string().nullable(),
    actionType: z.string(),
    symbol: z.string().nullable(),
    side: z.enum(SIDES).nullable(),
    qty: z.string().nullable(),
    mandateVersion: z.number(),
    orderStatus: z.enum(ORDER_STATUSES).nullable(),
    holdStatus: z.enum(HOLD_STATUSES).nullable(),
  });

export const listDecisionsRoute = keyedRoute({
  method: "GET",
  path: "/decisions",
  operationId: "listDecisions",
  summary: "List decisions, newest first: by decision time with `from` or `to` and no `q`, otherwise as recorded.",
  permission: "read",
  input: decisionFilterSchema,
  response: z.object({ items: z.array(itemSchema), nextCursor: z.string().nullable() }),
  async handle(runtime, { actor, input }) {
    const { items, nextCursor } = await runtime.queries.run("listDecisions", actor, input);
    const linked = items.map(({ seq: _seq, ...item }) => ({ ...item, url: `${runtime.publicUrl()}/decisions/${item.id}` }));
    return { items: linked, nextCursor };
  },
});
