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
import { defineTool, type Tool } from "../tool";

export const MEMORY_TOOLS: readonly Tool[] = [
  defineTool({
    name: "remember",
    title: "Remember something",
    description:
      "Stores an observation, decision, lesson or trade under an `id` of your choosing. Name what it depends on (`account`, " +
      "`symbol`, `mandateVersion`, `snapshotId`), and it is recalled only while that holds. To correct an item, supersede it.",
    permission: "propose",
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    input: rememberSchema,
    output: rememberedSchema,
    handle: ({ desk }, { actor, input }) => remember(desk.gate, actor, input),
  }),
  defineTool({
    name: "recall",
    title: "Search memory",
    description: "Searches memory, and says which matches the account may use. List those you rely on in propose's `usedMemory`.",
    permission: "propose",
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    input: recallSchema,
    output: recallResultSchema,
    handle: ({ desk }, { actor, input }) => recall(desk.gate, actor, input),
  }),
  defineTool({
    name: "claims",
    title: "Check subagents' claims",
    description:
      "Hand in what subagents returned, and learn which claims hold for this account, snapshot and request. " +
      "Size from the reply's `capacity`, never from a claim.",
    permission: "propose",
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
    input: claimsSchema,
    output: claimsResultSchema,
    handle: ({ desk }, { actor, input }) => deliverClaims(desk.gate, actor, input),
  }),
];
