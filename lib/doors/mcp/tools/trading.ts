import { z } from "zod";
import { decisionSchema, proposalSchema, snapshotRequestSchema, snapshotSchema } from "@/lib/core/messages/decisions";
import { labelSchema } from "@/lib/core/names";
import { evaluate, propose } from "@/lib/gate/decide/propose";
import { readDecision } from "@/lib/gate/decide/read-decision";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { defineTool, type Tool } from "../tool";

export const TRADING_TOOLS: readonly Tool[] = [
  defineTool({
    name: "snapshot",
    title: "Take a snapshot",
    description:
      "Start each decision here. Gives one coherent view of the account: its limits, quotes, cash, positions and, in " +
      "`capacity`, the largest order that passes. Give its `id` to propose as `snapshotId`.",
    permission: "propose",
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true },
    input: snapshotRequestSchema,
    output: snapshotSchema,
    handle: ({ desk }, { actor, input }) => takeSnapshot(desk.gate, actor, input),
  }),
  defineTool({
    name: "propose",
    title: "Propose an action",
    description:
      "Order, close, set a stop, cancel, or record no_trade. What passes the limits is sent to the venue, at most once. " +
      "Read `verdict` and `message`: a held order waits for a person at `url`. Use a new `requestId` for a new action, " +
      "and the same one to retry.",
    permission: "propose",
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: true },
    input: proposalSchema,
    output: decisionSchema,
    handle: ({ desk }, { actor, input }) => propose(desk.gate, actor, input),
  }),
  defineTool({
    name: "evaluate",
    title: "Check an action",
    description: "Gives the verdict that propose would give now. It places and reserves nothing, and leaves `requestId` free.",
    permission: "propose",
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true },
    input: proposalSchema,
    output: decisionSchema,
    handle: ({ desk }, { actor, input }) => evaluate(desk.gate, actor, input),
  }),
  defineTool({
    name: "decision",
    title: "Read a decision",
    description: "Gives a decision as it now stands: whether its hold was answered, and what became of its order.",
    permission: "read",
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    input: z.strictObject({ id: labelSchema.describe("The `id` that propose or evaluate gave.") }),
    output: decisionSchema,
    handle: ({ desk }, { actor, input }) => readDecision(desk.gate, actor, input.id),
  }),
];
