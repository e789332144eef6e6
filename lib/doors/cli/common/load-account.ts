import { refusal } from "@/lib/core/errors";
import type { AccountState } from "@/lib/core/state/account-state";
import type { Desk } from "@/lib/gate/desk";

export const noSuchAccount = (id: string): Error =>
  refusal("not_found", `There is no account "${id}". "countersign account list" shows them.`);

export async function loadAccount({ store }: Desk, id: string): Promise<AccountState> {
  const state = await store.load(id);
  if (!state) throw noSuchAccount(id);
  return state;
}
