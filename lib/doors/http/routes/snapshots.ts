import { snapshotRequestSchema, snapshotSchema } from "@/lib/core/messages/decisions";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { keyedRoute } from "../route";

export const snapshotRoute = keyedRoute({
  method: "POST",
  path: "/snapshots",
  operationId: "takeSnapshot",
  summary: "Take one coherent view of an account for the model.",
  permission: "propose",
  input: snapshotRequestSchema,
  response: snapshotSchema,
  handle: ({ desk }, { actor, input }) => takeSnapshot(desk.gate, actor, input),
});
