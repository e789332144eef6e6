"use server";

import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { mandateSchema } from "@/lib/core/rules";
import { openPaperAccount } from "@/lib/gate/accounts/open-paper-account";
import { newAccountSchema } from "./new-account-schema";

const requestSchema = newAccountSchema.extend({ mandate: mandateSchema });

export async function createAccount(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, requestSchema, ({ desk, actor }, account) => openPaperAccount(desk.gate, desk.paper, actor, account));
}
