"use server";

import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { review, reviewSchema } from "@/lib/features/decisions/trace/review";

export async function reviewAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, reviewSchema, ({ desk, actor }, input) => review(desk.gate, actor, input));
}
