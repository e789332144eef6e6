import { z } from "zod";
import { approvalSchema, decisionSchema, proposalSchema } from "@/lib/core/messages/decisions";
import { answerHold } from "@/lib/gate/decide/approve";
import { evaluate, propose } from "@/lib/gate/decide/propose";
import { readDecision } from "@/lib/gate/decide/read-decision";
import { MAX_PROPOSAL_BYTES } from "../limits";
import { keyedRoute, type Route } from "../route";

const PROPOSAL = {
  method: "POST",
  permission: "propose",
  input: proposalSchema,
  maxBodyBytes: MAX_PROPOSAL_BYTES,
  response: decisionSchema,
} as const;

export const DECISION_ROUTES: readonly Route[] = [
  keyedRoute({
    ...PROPOSAL,
    path: "/decisions",
    operationId: "propose",
    summary: "Propose an action. If it passes, it is sent at most once.",
    handle: ({ desk }, { actor, input }) => propose(desk.gate, actor, input),
  }),
  keyedRoute({
    ...PROPOSAL,
    path: "/evaluations",
    operationId: "evaluate",
    summary: "Judge an action and record it as a pre-check. Nothing is placed.",
    handle: ({ desk }, { actor, input }) => evaluate(desk.gate, actor, input),
  }),
  keyedRoute({
    method: "GET",
    path: "/decisions/{id}",
    operationId: "readDecision",
    summary: "Read a decision as it now stands.",
    permission: "read",
    input: z.strictObject({}),
    response: decisionSchema,
    handle: ({ desk }, { actor, id }) => readDecision(desk.gate, actor, id),
  }),
  keyedRoute({
    method: "POST",
    path: "/decisions/{id}/approval",
    operationId: "answerHold",
    summary: "Approve or decline a held order, by the fingerprint of its terms.",
    permission: "operate",
    input: approvalSchema,
    response: decisionSchema,
    handle: ({ desk }, { actor, id, input }) => answerHold(desk.gate, actor, id, input),
  }),
];
