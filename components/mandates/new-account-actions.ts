"use server";

import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { accountFormSchema, type OpenedAccount, openAccountFromForm } from "@/lib/gate/accounts/open-account";

export async function createAccount(request: ActionRequest): Promise<ActionResult<OpenedAccount>> {
  return runAction(request, accountFormSchema, ({ desk, actor }, account) => openAccountFromForm(desk, actor, account));
}
