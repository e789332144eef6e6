import { z } from "zod";
import { SIDES } from "@/lib/core/action";
import {
  approvalSchema,
  decisionSchema,
  HOLD_STATUSES,
  proposalSchema,
  snapshotRequestSchema,
  snapshotSchema,
} from "@/lib/core/messages/decisions";
import { labelSchema } from "@/lib/core/names";
import { ORDER_STATUSES } from "@/lib/core/order";
import { MAX_PROPOSAL_BYTES } from "@/lib/doors/common/limits";
import { decisionFilterSchema } from "@/lib/features/decisions/list/list-decisions";
import { deleteView, savedViewSchema, saveView } from "@/lib/features/decisions/list/saved-views";
import { review, reviewSchema } from "@/lib/features/decisions/trace/review";
import { answerHold } from "@/lib/gate/decide/approve";
import { evaluate, propose } from "@/lib/gate/decide/propose";
import { readDecision } from "@/lib/gate/decide/read-decision";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { consoleOperation, operation, READS } from "./operation";

const listedDecisionSchema = decisionSchema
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

export const DECISION_OPERATIONS = {
  takeSnapshot: operation({
    permission: "propose",
    input: snapshotRequestSchema,
    output: snapshotSchema,
    http: {
      method: "POST",
      path: "/snapshots",
      summary: "Take one coherent view of an account for the model.",
      client: "snapshot",
    },
    mcp: {
      name: "snapshot",
      title: "Take a snapshot",
      description:
        "Start each decision here. Gives one coherent view of the account: its limits, quotes, cash or margin, positions and, in " +
        "`capacity`, the largest order that passes. Give its `id` to propose as `snapshotId`.",
      annotations: { ...READS, openWorldHint: true },
    },
    run: ({ desk, actor }, input) => takeSnapshot(desk.gate, actor, input),
  }),
  propose: operation({
    permission: "propose",
    input: proposalSchema,
    output: decisionSchema,
    http: {
      method: "POST",
      path: "/decisions",
      summary: "Propose an action. If it passes, it is sent at most once.",
      maxBodyBytes: MAX_PROPOSAL_BYTES,
      client: "propose",
    },
    mcp: {
      name: "propose",
      title: "Propose an action",
      description:
        "Order, close, set a stop, cancel, or record no_trade. What passes the limits is sent to the venue, at most once. " +
        "Read `verdict` and `message`: a held order waits for a person at `url`. Use a new `requestId` for a new action, " +
        "and the same one to retry.",
      annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: true },
    },
    run: ({ desk, actor, packedModel }, input) => propose(desk.gate, actor, { ...input, packedModel }),
  }),
  evaluate: operation({
    permission: "propose",
    input: proposalSchema,
    output: decisionSchema,
    http: {
      method: "POST",
      path: "/evaluations",
      summary: "Judge an action and record it as a pre-check. Nothing is placed.",
      maxBodyBytes: MAX_PROPOSAL_BYTES,
      client: "evaluate",
    },
    mcp: {
      name: "evaluate",
      title: "Check an action",
      description: "Gives the verdict that propose would give now. It places and reserves nothing, and leaves `requestId` free.",
      annotations: { ...READS, openWorldHint: true },
    },
    run: ({ desk, actor, packedModel }, input) => evaluate(desk.gate, actor, { ...input, packedModel }),
  }),
  readDecision: operation({
    permission: "read",
    input: z.strictObject({ id: labelSchema.describe("The `id` that propose or evaluate gave.") }),
    output: decisionSchema,
    http: { method: "GET", path: "/decisions/{id}", summary: "Read a decision as it now stands.", client: "decision" },
    mcp: {
      name: "decision",
      title: "Read a decision",
      description: "Gives a decision as it now stands: whether its hold was answered, and what became of its order.",
      annotations: READS,
    },
    command: true,
    run: ({ desk, actor }, { id }) => readDecision(desk.gate, actor, id),
  }),
  answerHold: operation({
    permission: "operate",
    input: approvalSchema.extend({ id: labelSchema }),
    output: decisionSchema,
    http: {
      method: "POST",
      path: "/decisions/{id}/approval",
      summary: "Approve or decline a held order, by the fingerprint of its terms. The first of two approvals leaves it waiting.",
    },
    console: true,
    run: ({ desk, actor }, { id, ...approval }) => answerHold(desk.gate, actor, id, approval),
  }),
  listDecisions: operation({
    permission: "read",
    input: decisionFilterSchema,
    output: z.object({ items: z.array(listedDecisionSchema), nextCursor: z.string().nullable() }),
    http: {
      method: "GET",
      path: "/decisions",
      summary: "List decisions, newest first: by decision time with `from` or `to` and no `q`, otherwise as recorded.",
    },
    command: true,
    async run({ queries, actor, publicUrl }, filter) {
      const { items, nextCursor } = await queries.run("listDecisions", actor, filter);
      return {
        items: items.map(({ seq: _seq, ...item }) => ({ ...item, url: `${publicUrl()}/decisions/${item.id}` })),
        nextCursor,
      };
    },
  }),
  reviewDecision: consoleOperation({
    permission: "review",
    input: reviewSchema,
    run: ({ desk, actor }, input) => review(desk.gate, actor, input),
  }),
  saveView: consoleOperation({
    permission: "read",
    input: savedViewSchema,
    run: ({ desk, actor }, view) => saveView(desk.db, actor, view),
  }),
  deleteView: consoleOperation({
    permission: "read",
    input: savedViewSchema.pick({ name: true }),
    run: ({ desk, actor }, { name }) => deleteView(desk.db, actor, name),
  }),
};
