"use server";

import { runAction } from "@/app/_lib/action";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { rememberSchema, retireSchema } from "@/lib/core/memory/messages";
import { remember } from "@/lib/gate/remember";
import { retireMemory } from "@/lib/gate/retire-memory";

export async function supersedeAction(request: ActionRequest): Promise<ActionResult<unknown>> {
  return runAction(request, rememberSchema, ({ desk, actor }, input) => remember(desk.gate, actor, input));
}

export async function retireAction(request: ActionRequest): Promise<ActionResult<unknown>> {
  return runAction(request, retireSchema, ({ desk, actor }, input) => retireMemory(desk.gate, actor, input));
}
