"use server";

import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { rememberSchema, retireSchema } from "@/lib/core/messages/memory";
import { remember } from "@/lib/features/memory/items/remember";
import { retireMemory } from "@/lib/features/memory/items/retire-memory";

export async function supersedeAction(request: ActionRequest): Promise<ActionResult<unknown>> {
  return runAction(request, rememberSchema, ({ desk, actor }, input) => remember(desk.gate, actor, input));
}

export async function retireAction(request: ActionRequest): Promise<ActionResult<unknown>> {
  return runAction(request, retireSchema, ({ desk, actor }, input) => retireMemory(desk.gate, actor, input));
}
