import type { z } from "zod";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { type Decision, proposalSchema } from "@/lib/core/messages/decisions";
import { propose } from "../decide/propose";
import type { Gate } from "../gate";

export const handActionSchema = proposalSchema
  .pick({ account: true, requestId: true, action: true, rationale: true })
  .refine(({ action }) => action.type === "close" || action.type === "cancel", {
    path: ["action"],
    error: "expected close or cancel",
  });

/** An operator's close or cancel. It is judged and recorded like any proposal. */
export async function actByHand(gate: Gate, actor: Actor, request: z.output<typeof handActionSchema>): Promise<Decision> {
  authorize(actor, "operate", request.account);
  const { config } = await gate.load(request.account);
  if (config.evidence === "replay")
    throw refusal("forbidden", "account: a replay is a record of the past, and cannot be changed.");
  return propose(gate, actor, request);
}
