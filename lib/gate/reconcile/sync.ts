import { setImmediate } from "node:timers/promises";
import { forEachAtOnce } from "@/lib/core/concurrency";
import type { BreakKind } from "@/lib/core/state/account-state";
import { isClosing } from "@/lib/core/state/stops-on-entries";
import type { Gate } from "../gate";
import { observe, observeAlone } from "./observe";
import { reviewAllGroups } from "./review-groups";

export interface PassResult {
  pruned: string[];
  breaks: BreakKind[];
}

const ACCOUNTS_AT_ONCE = 16;

/** One background pass over an account: it recovers orders in doubt, reconciles and expires holds. Gives what was new. */
export async function syncAccount(gate: Gate, account: string): Promise<PassResult> {
  const { config, mandate } = await gate.load(account);
  // Asking for every quote is how a dead feed is noticed before the agent needs it.
  const { events } = await observe(gate, account, config.judgeOnly ? [] : mandate.rules.symbols);
  await gate.afterPass(gate, account);
  return {
    pruned: events.flatMap((event) => (event.type === "holding.pruned" ? [event.body.symbol] : [])),
    breaks: [...new Set(events.flatMap((event) => (event.type === "break.recorded" ? [event.body.kind] : [])))],
  };
}

/** One account's failure is reported to `onFailure`, and does not keep the others from their pass. */
export async function syncAll(gate: Gate, onFailure = gate.onError): Promise<PassResult> {
  const results: PassResult[] = [];
  const syncNext = async (account: string): Promise<void> => {
    const state = await gate.load(account);
    const venue = await gate.venues(state.config);
    if (venue && (venue.isDueForPoll?.() ?? true)) results.push(await syncAccount(gate, account));
    // An agent that keeps reading keeps the poll from coming due, and must not hold up the closes with it.
    else if (isClosing(state)) await gate.afterPass(gate, account);
  };
  const accounts = await gate.store.accountIds();
  await forEachAtOnce(accounts, ACCOUNTS_AT_ONCE, async (account) => {
    await syncNext(account).catch(onFailure);
    // A paper account in which nothing changed waits for nothing, so a long pass would keep every order off the thread.
    if (accounts.length > ACCOUNTS_AT_ONCE) await setImmediate();
  });
  await reviewAllGroups(gate, (account) => observeAlone(gate, account));
  return { pruned: results.flatMap(({ pruned }) => pruned), breaks: [...new Set(results.flatMap(({ breaks }) => breaks))] };
}
