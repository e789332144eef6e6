import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { newAccountIdSchema } from "@/lib/core/names";
import type { Mandate } from "@/lib/core/rules";
import type { AccountConfig } from "@/lib/core/state/account-config";
import type { Gate } from "../gate";
import { observe } from "../reconcile/observe";

/** Opens an account with its first mandate, and takes its starting cash and positions from the venue. */
export async function openAccount(
  gate: Gate,
  actor: Actor,
  { config, mandate }: { config: AccountConfig; mandate: Mandate },
): Promise<void> {
  const account = parseInput(newAccountIdSchema, config.id, "account");
  authorize(actor, "operate", account);
  await gate.transact(account, (draft) => {
    if (draft.exists) throw refusal("already_exists", `account: "${account}" already exists.`);
    draft.emit("account.opened", { config, by: actor.name });
    draft.emitMandate(mandate, actor.name);
  });
  await gate.followUp(observe(gate, account));
}
