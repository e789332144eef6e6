import {
  claimsResultSchema,
  claimsSchema,
  recallResultSchema,
  recallSchema,
  rememberedSchema,
  rememberSchema,
} from "@/lib/core/messages/memory";
import { deliverClaims } from "@/lib/features/memory/items/deliver-claims";
import { recall } from "@/lib/features/memory/items/recall";
import { remember } from "@/lib/features/memory/items/remember";
import { MAX_CLAIMS_BYTES } from "../limits";
import { keyedRoute, type Route } from "../route";

export const MEMORY_ROUTES: readonly Route[] = [
  keyedRoute({
    method: "POST",
    path: "/memories",
    operationId: "remember",
    summary: "Store an item with its source and bindings. It is never edited.",
    permission: "propose",
    input: rememberSchema,
    response: rememberedSchema,
    handle: ({ desk }, { actor, input }) => remember(desk.gate, actor, input),
  }),
  keyedRoute({
    method: "POST",
    path: "/recalls",
    operationId: "recall",
    summary: "Search memory, and learn which of the matches the account may use.",
    permission: "propose",
    input: recallSchema,
    response: recallResultSchema,
    handle: ({ desk }, { actor, input }) => recall(desk.gate, actor, input),
  }),
  keyedRoute({
    method: "POST",
    path: "/claims",
    operationId: "deliverClaims",
    summary: "Hand in what subagents returned, and learn which claims hold for this account and request.",
    permission: "propose",
    input: claimsSchema,
    maxBodyBytes: MAX_CLAIMS_BYTES,
    response: claimsResultSchema,
    handle: ({ desk }, { actor, input }) => deliverClaims(desk.gate, actor, input),
  }),
];
