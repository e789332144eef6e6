"use server";

import { runAction } from "@/app/_lib/action";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { approvalSchema } from "@/lib/core/messages";
import { answerHold } from "@/lib/gate/approve";
import { holdIdSchema } from "@/lib/queries/holds";

export async function answerHoldAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, approvalSchema.extend(holdIdSchema.shape), async ({ desk, actor }, { id, ...approval }) => {
    await answerHold(desk.gate, actor, id, approval);
  });
}
