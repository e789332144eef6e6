"use server";

import { runAction } from "@/app/_lib/action";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { newAccountSchema } from "@/components/mandates/new-account-schema";
import { mandateSchema } from "@/lib/core/mandate";
import { openPaperAccount } from "@/lib/gate/open-paper-account";

const requestSchema = newAccountSchema.extend({ mandate: mandateSchema });

export async function createAccount(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, requestSchema, ({ desk, actor }, account) => openPaperAccount(desk.gate, desk.paper, actor, account));
}
