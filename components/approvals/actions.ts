"use server";

import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { approvalSchema } from "@/lib/core/messages/decisions";
import { holdIdSchema } from "@/lib/features/decisions/holds";
import { answerHold } from "@/lib/gate/decide/approve";

export async function answerHoldAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, approvalSchema.extend(holdIdSchema.shape), async ({ desk, actor }, { id, ...approval }) => {
    await answerHold(desk.gate, actor, id, approval);
  });
}
