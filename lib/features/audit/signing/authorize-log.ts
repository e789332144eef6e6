import { type Actor, authorizeAllAccounts } from "@/lib/core/actor";

export function authorizeWholeLog(actor: Actor): void {
  authorizeAllAccounts(actor, "administer", "This concerns every account's record, so only an admin of all accounts can do it.");
}
