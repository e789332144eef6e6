import { isConflict } from "@/db/database";
import { markNoticed, readUsage, type Usage } from "@/db/usage";
import type { Draft } from "@/lib/core/account/draft";
import type { Actor } from "@/lib/core/actor";
import { MIB, sizeInWords } from "@/lib/core/bytes";
import { type Refusal, retryLater } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { type IsoTime, iso, nextDayStart, secondsBetween } from "@/lib/core/time";
import type { Gate } from "./gate";

/** Past its quota, a key has this much more for the snapshots and readings that an exit needs, and for exits that fail. */
const RESERVE_BYTES = 16 * MIB;
/** Past the reserve too, it may store one of those when it has stored nothing for this long. */
const QUIET_SECONDS = 10;

type Records = Pick<Gate, "store" | "clock">;

/** How things stand for a key that has used up its quota. */
export interface Overage {
  /** For whatever is no exit, and serves none. */
  refusal: Refusal;
  /** For what only serves an exit. Null while that may be stored. */
  reserveRefusal: Refusal | null;
}

async function noticeOnce({ store }: Records, name: string, dailyBytes: number, usage: Usage, now: IsoTime): Promise<void> {
  if (usage.noticed) return;
  const event = newEvent("quota.exceeded", now, { quotaId: usage.quotaId, name, dailyBytes });
  await store.append([event], [markNoticed(usage)]).catch((error: unknown) => {
    if (!isConflict(error)) throw error;
  });
}

/** Null while the actor is within its quota, or has none. The first answer of a day that is not null tells the operators. */
export async function overageOf(records: Records, { name, quota }: Actor): Promise<Overage | null> {
  if (!quota) return null;
  const now = iso(records.clock.nowMs());
  const usage = await readUsage(records.store.db, quota.id, now);
  if (!usage || usage.bytes < quota.dailyBytes) return null;
  await noticeOnce(records, name, quota.dailyBytes, usage, now);

  const resetAt = nextDayStart(now, "utc");
  const spent = `This key has used up its quota of ${sizeInWords(quota.dailyBytes)} of stored data a day, until ${resetAt}.`;
  // A clock that was set back must not prolong the wait.
  const waitSeconds = Math.ceil(QUIET_SECONDS - Math.abs(secondsBetween(usage.lastAt, now)));
  const hasReserve = usage.bytes < quota.dailyBytes + RESERVE_BYTES || waitSeconds <= 0;
  const reserveSpent = `${spent} Its reserve for exits is used up too. Try again in ${waitSeconds} s, or send a close, which needs no snapshot.`;
  return {
    refusal: retryLater(
      "quota_exceeded",
      `${spent} Exits are still taken, and an admin can raise the quota.`,
      Math.ceil(secondsBetween(now, resetAt)),
    ),
    reserveRefusal: hasReserve ? null : retryLater("quota_exceeded", reserveSpent, waitSeconds),
  };
}

export async function requireQuota(records: Records, actor: Actor): Promise<void> {
  const overage = await overageOf(records, actor);
  if (overage) throw overage.refusal;
}

/** `gate.transact`, with what it stores counted against the actor's quota. A repeat, which stores nothing, is never refused. */
export function transactOnQuota<Result>(
  gate: Gate,
  actor: Actor,
  account: string,
  compute: (draft: Draft) => Result | Promise<Result>,
): Promise<Result> {
  return gate.transact(account, async (draft) => {
    const result = await compute(draft);
    if (draft.events.length > 0) await requireQuota(gate, actor);
    draft.countAgainst(actor);
    return result;
  });
}

/**
 * Counts a snapshot or a reading against the actor's quota, and says whether that is used up. An exit may need either,
 * so past the quota they come out of the reserve, for as long as the account has something to exit from.
 */
export async function admitForExit(gate: Gate, actor: Actor, draft: Draft): Promise<{ overQuota: boolean }> {
  draft.countAgainst(actor);
  const overage = await overageOf(gate, actor);
  if (!overage) return { overQuota: false };
  const { ledger, orders, holds, agreement } = draft.state;
  const isEmpty = [ledger.positions, orders, holds].every((each) => Object.keys(each).length === 0);
  if (isEmpty && agreement.status !== "mismatch") throw overage.refusal;
  if (overage.reserveRefusal) throw overage.reserveRefusal;
  return { overQuota: true };
}
