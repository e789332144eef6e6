import { outcomeRecallSchema, outcomesSchema } from "@/lib/core/messages/outcomes";
import { recallOutcomes } from "@/lib/features/memory/outcomes/recall-outcomes";
import { keyedRoute } from "../route";

export const outcomesRoute = keyedRoute({
  method: "POST",
  path: "/outcome-recalls",
  operationId: "recallOutcomes",
  summary: "Recall the account's closed trades in a symbol, weighted by how they turned out.",
  permission: "read",
  input: outcomeRecallSchema,
  response: outcomesSchema,
  handle: ({ desk }, { actor, input }) => recallOutcomes(desk.gate, actor, input),
});
