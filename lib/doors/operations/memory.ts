import { MIB } from "@/lib/core/bytes";
import {
  claimsResultSchema,
  claimsSchema,
  recallResultSchema,
  recallSchema,
  rememberedSchema,
  rememberSchema,
  retireSchema,
} from "@/lib/core/messages/memory";
import { outcomeRecallSchema, outcomesSchema } from "@/lib/core/messages/outcomes";
import { deliverClaims } from "@/lib/features/memory/items/deliver-claims";
import { recall } from "@/lib/features/memory/items/recall";
import { remember, retireMemory } from "@/lib/features/memory/items/remember";
import { recallOutcomes } from "@/lib/features/memory/outcomes/recall-outcomes";
import { consoleOperation, operation, READS, WRITES } from "./operation";

export const MEMORY_OPERATIONS = {
  remember: operation({
    permission: "propose",
    input: rememberSchema,
    output: rememberedSchema,
    http: {
      method: "POST",
      path: "/memories",
      summary: "Store an item with its source and bindings. It is never edited.",
      client: "remember",
    },
    mcp: {
      name: "remember",
      title: "Remember something",
      description:
        "Stores an observation, decision, lesson or trade under an `id` of your choosing. Name what it depends on (`account`, " +
        "`symbol`, `mandateVersion`, `snapshotId`), and it is recalled only while that holds. To correct an item, supersede it.",
      annotations: { ...WRITES, idempotentHint: true },
    },
    console: true,
    run: ({ desk, actor }, input) => remember(desk.gate, actor, input),
  }),
  recall: operation({
    permission: "propose",
    input: recallSchema,
    output: recallResultSchema,
    http: {
      method: "POST",
      path: "/recalls",
      summary: "Search memory, and learn which of the matches the account may use.",
      client: "recall",
    },
    mcp: {
      name: "recall",
      title: "Search memory",
      description:
        "Searches memory, and says which matches the account may use. List those you rely on in propose's `usedMemory`.",
      annotations: READS,
    },
    run: ({ desk, actor }, input) => recall(desk.gate, actor, input),
  }),
  deliverClaims: operation({
    permission: "propose",
    input: claimsSchema,
    output: claimsResultSchema,
    http: {
      method: "POST",
      path: "/claims",
      summary: "Hand in what subagents returned, and learn which claims hold for this account and request.",
      maxBodyBytes: 5 * MIB,
      client: "claims",
    },
    mcp: {
      name: "claims",
      title: "Check subagents' claims",
      description:
        "Hand in what subagents returned, and learn which claims hold for this account, snapshot and request. " +
        "Size from the reply's `capacity`, never from a claim.",
      annotations: WRITES,
    },
    run: ({ desk, actor }, input) => deliverClaims(desk.gate, actor, input),
  }),
  recallOutcomes: operation({
    permission: "read",
    input: outcomeRecallSchema,
    output: outcomesSchema,
    http: {
      method: "POST",
      path: "/outcome-recalls",
      summary: "Recall the account's closed trades in a symbol, weighted by how they turned out.",
      client: "recallOutcomes",
    },
    run: ({ desk, actor }, input) => recallOutcomes(desk.gate, actor, input),
  }),
  retireMemory: consoleOperation({
    permission: "operate",
    input: retireSchema,
    run: ({ desk, actor }, input) => retireMemory(desk.gate, actor, input),
  }),
};
