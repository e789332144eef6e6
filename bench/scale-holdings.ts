import { Draft } from "@/lib/core/account/draft";
import { reconcileHoldings } from "@/lib/core/account/holdings";
import type { AccountState } from "@/lib/core/state/account-state";
import type { IsoTime } from "@/lib/core/time";

/** One pass, in memory, over an account whose `entries` holding entries all lack a position. Gives how many it pruned. */
export function pruning(account: AccountState, entries: number, now: IsoTime): () => Promise<number> {
  const holdings = Object.fromEntries(Array.from({ length: entries }, (_, index) => [`GHOST${index}`, now]));
  const state = { ...account, holdings };
  return async () => {
    const draft = new Draft(account.config.id, state, now);
    reconcileHoldings(draft, {});
    return draft.events.filter(({ type }) => type === "holding.pruned").length;
  };
}
