import type { Store } from "@/db/store";
import { openOrdersOf } from "@/lib/core/account/orders";
import { trustedView } from "@/lib/core/account/view-lag";
import type { Actor } from "@/lib/core/actor";
import type { AccountState } from "@/lib/core/state/account-state";
import type { IsoTime } from "@/lib/core/time";
import type { VenueRead } from "@/lib/core/venue-read";

/** Pauses every account that can trade, and gives their ids. A full halt stays full. */
export async function pauseAfterRestore(store: Store, actor: Actor): Promise<string[]> {
  const paused: string[] = [];
  for (const account of await store.accountIds()) {
    if ((await store.load(account))?.config.judgeOnly) continue;
    await store.transact(account, (draft) => {
      const { halt, holds } = draft.state;
      const note = halt ? `Restored from a backup, in which ${halt.by} had halted it.` : "Restored from a backup.";
      draft.emit("halt.set", { level: halt?.level ?? "pause", by: actor.name, note, untilReconciled: true });
      // Each may have been declined since, or approved and sent.
      for (const decisionId of Object.keys(holds)) {
        draft.emit("hold.ended", { decisionId, status: "void", by: actor.name, codes: ["halted"] });
      }
    });
    paused.push(account);
  }
  return paused;
}

/** Why the record cannot yet be taken for what the venue holds. Null once it can. */
export function obstacleToResuming(state: AccountState, read: VenueRead, now: IsoTime): string | null {
  if (!trustedView(state, read, now)) return "its venue cannot be read, or is stale";
  if (state.agreement.status !== "reconciled") return "its positions differ from the venue's";
  const inDoubt = openOrdersOf(state).some(({ status }) => status === "pending" || status === "unknown");
  return inDoubt ? "one of its orders is still in doubt" : null;
}
