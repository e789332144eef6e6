import { z } from "zod";
import type { Store } from "@/db/store";
import { type Actor, authorize, can, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";

export const USER_ROLES = ["admin", "operator", "reviewer", "analyst"] as const;
export type UserRole = (typeof USER_ROLES)[number];

const AccountList = z.array(z.string());

/** Reads the `accounts` column of a user or a key. */
export const accountsOf = (stored: string | null | undefined): string[] | null =>
  stored == null ? null : AccountList.parse(JSON.parse(stored));

/** Whether the actor has access to every one of these accounts; null stands for all. */
export const covers = (actor: Actor, accounts: readonly string[] | null): boolean =>
  accounts === null ? actor.accounts === null : accounts.every((account) => reaches(actor, account));

/** An admin who is limited to some accounts could otherwise lift that limit. */
export const managesUsers = (actor: Actor): boolean => can(actor, "administer") && actor.accounts === null;

export function authorizeManagingUsers(actor: Actor): void {
  authorize(actor, "administer");
  if (!managesUsers(actor)) throw refusal("forbidden", "Only an admin of all accounts can manage users.");
}

/** The list without repeats, or a refusal that names an account which does not exist. */
export async function existingAccounts(store: Store, accounts: readonly string[] | undefined): Promise<string[] | null> {
  if (!accounts) return null;
  const known = new Set(await store.accountIds());
  const missing = accounts.find((account) => !known.has(account));
  if (missing) throw refusal("not_found", `accounts: there is no account "${missing}".`);
  return [...new Set(accounts)];
}
