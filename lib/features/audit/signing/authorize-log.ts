import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";

export function authorizeWholeLog(actor: Actor): void {
  authorize(actor, "administer");
  if (actor.accounts)
    throw refusal("forbidden", "This concerns every account's record, so only an admin of all accounts can do it.");
}
