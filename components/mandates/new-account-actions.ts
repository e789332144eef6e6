"use server";

import { runAction } from "@/components/data/run-action";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { newAccountSchema } from "./new-account-schema";
import { mandateSchema } from "@/lib/core/mandate";
import { openPaperAccount } from "@/lib/gate/accounts/open-paper-account";

const requestSchema = newAccountSchema.extend({ mandate: mandateSchema });

export async function createAccount(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, requestSchema, ({ desk, actor }, account) => openPaperAccount(desk.gate, desk.paper, actor, account));
}
