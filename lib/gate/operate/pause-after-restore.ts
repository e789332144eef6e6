import { findGroups, groupsOf } from "@/db/groups";
import type { Store } from "@/db/store";
import { openOrdersOf } from "@/lib/core/account/orders";
import { trustedView } from "@/lib/core/account/view-lag";
import type { Actor } from "@/lib/core/actor";
import { newEvent } from "@/lib/core/events/events";
import { noteGroups } from "@/lib/core/groups/standing";
import type { AccountState, Halt } from "@/lib/core/state/account-state";
import { isFullHalt } from "@/lib/core/state/stops-on-entries";
import type { IsoTime } from "@/lib/core/time";
import type { VenueRead } from "@/lib/core/venue-read";

const noteOf = (halt: Halt | null): string =>
  halt
    ? `Restored from a backup, in which ${halt.by} had ${halt.level === "flatten" ? "flattened" : "halted"} it.`
    : "Restored from a backup.";

/**
 * Pauses every account that can trade, and gives their ids. A full halt stays full. A flatten becomes one and `onLoss` stops,
 * since either may have ended after the backup, and would sell what has been bought since.
 */
export async function pauseAfterRestore(store: Store, actor: Actor, now: IsoTime): Promise<string[]> {
  for (const { name, halt } of await findGroups(store.db)) {
    if (halt?.level !== "flatten") continue;
    const lowered = { group: name, level: "full", by: actor.name, note: noteOf(halt) } as const;
    await store.transactGroup(name, async (events) => void events.push(newEvent("group.halted", now, lowered)));
  }
  const paused: string[] = [];
  for (const account of await store.accountIds()) {
    if ((await store.load(account))?.config.judgeOnly) continue;
    await store.transact(account, async (draft) => {
      const { halt, holds } = draft.state;
      const level = isFullHalt(halt?.level) ? "full" : "pause";
      draft.emit("halt.set", { level, by: actor.name, note: noteOf(halt), untilReconciled: true });
      const groups = (await groupsOf(store.db, account)).map(({ group }) => group);
      noteGroups(draft, groups);
      if (draft.state.lossCloses) draft.emit("loss_close.finished", {});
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
