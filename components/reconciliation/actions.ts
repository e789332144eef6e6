"use server";

import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { positiveDecimal } from "@/lib/core/decimal";
import { type Decision, noteSchema } from "@/lib/core/messages/decisions";
import { accountIdSchema, labelSchema, symbolSchema } from "@/lib/core/names";
import { acceptVenueFigures } from "@/lib/gate/operate/accept";
import { acknowledgeBreak, acknowledgementSchema } from "@/lib/gate/operate/acknowledge-break";
import { enterSplit } from "@/lib/gate/operate/enter-split";
import { resolveAsNotPlaced } from "@/lib/gate/operate/resolve";

// What was shown is only compared with a new read, and never stored.
const shownSchema = z.strictObject({
  cash: z.string(),
  positions: z.record(z.string(), z.strictObject({ ours: z.string(), theirs: z.string() })),
});
const acceptSchema = z.strictObject({ account: accountIdSchema, shown: shownSchema });
const resolveSchema = z.strictObject({ decisionId: labelSchema, note: noteSchema.optional() });
const splitSchema = z.strictObject({
  account: accountIdSchema,
  symbol: symbolSchema,
  ratio: positiveDecimal.refine((ratio) => ratio !== "1", "a ratio of 1 changes nothing"),
});

export async function acknowledgeAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, acknowledgementSchema, ({ desk, actor }, input) => acknowledgeBreak(desk.gate, actor, input));
}

export async function acceptAction(request: ActionRequest): Promise<ActionResult<{ adopted: string[] }>> {
  return runAction(request, acceptSchema, ({ desk, actor }, { account, shown }) =>
    acceptVenueFigures(desk.gate, actor, account, shown),
  );
}

export async function resolveAction(request: ActionRequest): Promise<ActionResult<Decision>> {
  return runAction(request, resolveSchema, ({ desk, actor }, { decisionId, note }) =>
    resolveAsNotPlaced(desk.gate, actor, decisionId, note),
  );
}

export async function enterSplitAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, splitSchema, ({ desk, actor }, input) => enterSplit(desk.gate, actor, input));
}
