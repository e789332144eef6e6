"use server";

import { runAction } from "@/components/data/run-action";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { approvalSchema } from "@/lib/core/messages";
import { answerHold } from "@/lib/gate/decide/approve";
import { holdIdSchema } from "@/lib/features/decisions/holds";

export async function answerHoldAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, approvalSchema.extend(holdIdSchema.shape), async ({ desk, actor }, { id, ...approval }) => {
    await answerHold(desk.gate, actor, id, approval);
  });
}
