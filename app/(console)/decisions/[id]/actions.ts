"use server";

import { runAction } from "@/app/_lib/action";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { review, reviewSchema } from "@/lib/gate/review";

export async function reviewAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, reviewSchema, ({ desk, actor }, input) => review(desk.gate, actor, input));
}
