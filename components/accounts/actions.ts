"use server";

import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { type Decision, noteSchema } from "@/lib/core/messages/decisions";
import { accountIdSchema } from "@/lib/core/names";
import { HALT_LEVELS } from "@/lib/core/world/world";
import { paperQuoteSchema, setPaperQuote } from "@/lib/gate/accounts/set-paper-quote";
import { actByHand, handActionSchema } from "@/lib/gate/operate/act-by-hand";
import { halt, resume } from "@/lib/gate/operate/halt";

const scopeSchema = z.strictObject({ account: accountIdSchema.optional(), note: noteSchema.optional() });
const haltSchema = scopeSchema.extend({ level: z.enum(HALT_LEVELS) });

export async function haltAction(request: ActionRequest): Promise<ActionResult<{ accounts: string[] }>> {
  return runAction(request, haltSchema, ({ desk, actor }, input) => halt(desk.gate, actor, input));
}

export async function resumeAction(request: ActionRequest): Promise<ActionResult<{ accounts: string[] }>> {
  return runAction(request, scopeSchema, ({ desk, actor }, input) => resume(desk.gate, actor, input));
}

export async function actByHandAction(request: ActionRequest): Promise<ActionResult<Decision>> {
  return runAction(request, handActionSchema, ({ desk, actor }, input) => actByHand(desk.gate, actor, input));
}

export async function setQuoteAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, paperQuoteSchema, ({ desk, actor }, input) => setPaperQuote(desk, actor, input));
}
