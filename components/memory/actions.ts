"use server";

import { runAction } from "@/components/data/run-action";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { rememberSchema, retireSchema } from "@/lib/core/memory/messages";
import { remember } from "@/lib/features/memory/items/remember";
import { retireMemory } from "@/lib/features/memory/items/retire-memory";

export async function supersedeAction(request: ActionRequest): Promise<ActionResult<unknown>> {
  return runAction(request, rememberSchema, ({ desk, actor }, input) => remember(desk.gate, actor, input));
}

export async function retireAction(request: ActionRequest): Promise<ActionResult<unknown>> {
  return runAction(request, retireSchema, ({ desk, actor }, input) => retireMemory(desk.gate, actor, input));
}
