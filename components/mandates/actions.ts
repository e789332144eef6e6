"use server";

import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { accountIdSchema, proseSchema } from "@/lib/core/names";
import { mandateSchema } from "@/lib/core/rules";
import type { MandateTrial } from "@/lib/features/accounts/try-mandate";
import { setMandate } from "@/lib/gate/accounts/set-mandate";

const changeSchema = z.strictObject({
  account: accountIdSchema,
  mandate: mandateSchema,
  note: proseSchema(2000).optional(),
  expectedVersion: z.int(),
});
const trialSchema = z.strictObject({ account: accountIdSchema, draft: mandateSchema });

export async function saveMandate(request: ActionRequest): Promise<ActionResult<{ version: number; warnings: string[] }>> {
  return runAction(request, changeSchema, ({ desk, actor }, change) => setMandate(desk.gate, actor, change));
}

/** An action rather than a live query, because a draft can be too long for an address. */
export async function tryDraft(request: ActionRequest): Promise<ActionResult<MandateTrial>> {
  return runAction(request, trialSchema, (viewer, trial) => viewer.query("tryMandate", trial));
}
