import { setImmediate } from "node:timers/promises";
import type { Reader } from "@/db/database";
import { forgetTotals } from "@/db/group-guard";
import { cashSeenOf, findGroup, findGroups, memberStatesOf, statesOf, storedTotalsOf } from "@/db/groups";
import { readHeadSeq } from "@/db/log";
import { symbolsInPlay } from "@/lib/core/account/build-world";
import { forEachAtOnce } from "@/lib/core/concurrency";
import { sum } from "@/lib/core/decimal";
import type { NewEvent } from "@/lib/core/events/events";
import { type GroupReading, type Members, readGroup } from "@/lib/core/groups/reading";
import { addTotals, type GroupTotals, NO_TOTALS, totalsOf } from "@/lib/core/groups/totals";
import { sameJson } from "@/lib/core/json-patch";
import type { AccountState } from "@/lib/core/state/account-state";
import type { GroupState } from "@/lib/core/state/group-state";
import { msOf } from "@/lib/core/time";
import { enforce } from "../execute/enforce";
import type { Gate } from "../gate";
import { followGroups } from "./follow-groups";

export const MEMBERS_AT_ONCE = 16;

/** What this process has read beyond the stored readings counts until another is stored, which is at least once an interval. */
export function membersFrom(gate: Gate, states: readonly AccountState[]): Members {
  const unstored = states.flatMap(({ config, risk, earnings }) => {
    const last = gate.unstoredEquity.get(config.id);
    const isLatest = last && last.storedAt === risk?.readAt && last.earned === earnings?.earned;
    return isLatest && Math.abs(gate.clock.nowMs() - msOf(last.at)) <= gate.equityIntervalMs ? last.amount : [];
  });
  return { states, unstored: sum(unstored) };
}

export async function takeGroupReading(
  gate: Gate,
  group: GroupState,
  states: readonly AccountState[],
  totals?: GroupTotals,
): Promise<GroupReading> {
  const seen = await cashSeenOf(gate.store.db, group.name);
  const ids = new Set(states.map(({ config }) => config.id));
  const left = group.book.unexplained.map(({ account }) => account).filter((id) => !ids.has(id));
  const leavers = left.length > 0 ? await statesOf(gate.store.db, left) : [];
  return readGroup(group, seen, { ...membersFrom(gate, states), leavers, totals }, gate.now(), gate.equityIntervalMs);
}

/** Tells the members of a halt or latch, and cancels what that ends. A member that is missed learns of it at its next read. */
export async function tellMembers(gate: Gate, ids: readonly string[]): Promise<void> {
  await Promise.all(ids.map((id) => followGroups(gate, id)));
}

/** A group with its members and stored totals. The totals are left out unless they are of the same moment as the members. */
async function loadGroup(
  db: Reader,
  name: string,
): Promise<{ group: GroupState | null; states: AccountState[]; totals?: GroupTotals }> {
  const atSeq = await readHeadSeq(db);
  const [group, states, totals] = [await findGroup(db, name), await memberStatesOf(db, name), await storedTotalsOf(db, name)];
  return { group, states, ...((await readHeadSeq(db)) === atSeq && { totals }) };
}

const MEMBERS_PER_TURN = 50;

/** The stored totals are only ever added to, so damage to them would otherwise last. Orders get their turns while it counts. */
async function checkTotals(gate: Gate, name: string): Promise<void> {
  const { group, states, totals } = await loadGroup(gate.store.db, name);
  if (!group || !totals) return;
  let counted = NO_TOTALS;
  for (let first = 0; first < states.length; first += MEMBERS_PER_TURN) {
    counted = addTotals(counted, totalsOf(states.slice(first, first + MEMBERS_PER_TURN), group.limits));
    if (states.length > MEMBERS_PER_TURN) await setImmediate();
  }
  if (sameJson(totals, counted)) return;
  await gate.store.append([], [forgetTotals(name)]);
  gate.onError(new Error(`The stored totals of the group ${name} were not its members' sums, and are counted afresh.`));
}

/** Those to read before a latch or a peak is believed. */
export const membersThatMayOffset = (states: readonly AccountState[]): string[] =>
  states.length > 1 ? states.filter((state) => symbolsInPlay(state).length > 0).map(({ config }) => config.id) : [];

export const isCertainLoss = (event: NewEvent): boolean => event.type === "group.read" && !!event.body.certainLoss;

export interface ReviewOptions {
  /** Every member has just had its background read. */
  afterPass?: boolean;
  read(account: string): Promise<unknown>;
}

/**
 * Checks a group's loss limits on the sum of its members' equity. One member's loss may be another's gain that has not been
 * read yet, so before it sets a latch, or a peak outside a pass, it reads the members that have positions or orders.
 */
export async function reviewGroup(gate: Gate, name: string, { afterPass, read }: ReviewOptions): Promise<void> {
  const { db } = gate.store;
  gate.groupReviewedAt.set(name, gate.now());
  const review = (isConfirmed: boolean): Promise<{ unread: string[]; toTell: string[] }> =>
    gate.store.transactGroup(name, async (events) => {
      const { group, states, totals } = await loadGroup(db, name);
      if (!group) return { unread: [], toTell: [] };
      const byTotals = await takeGroupReading(gate, group, states, totals);
      // Mending damaged totals would take back no latch, closing or peak, so those go by the members themselves.
      const isLasting = byTotals.setsLatch || (byTotals.setsPeak && !afterPass) || byTotals.events.some(isCertainLoss);
      const reading = totals && isLasting ? await takeGroupReading(gate, group, states) : byTotals;
      const isInDoubt = !isConfirmed && (reading.setsLatch || (reading.setsPeak && !afterPass));
      const unread = isInDoubt ? membersThatMayOffset(states) : [];
      if (unread.length > 0) return { unread, toTell: [] };
      if (reading.isWorthStoring) events.push(...reading.events);
      const matters = events.some(({ type, body }) => type !== "group.read" || body.certainLoss);
      return { unread: [], toTell: matters ? states.map(({ config }) => config.id) : [] };
    });

  if (afterPass) await checkTotals(gate, name);
  const first = await review(false);
  await forEachAtOnce(first.unread, MEMBERS_AT_ONCE, (id) => read(id).catch(gate.onError));
  const { toTell } = first.unread.length > 0 ? await review(true) : first;
  await tellMembers(gate, toTell);
  await forEachAtOnce(toTell, MEMBERS_AT_ONCE, async (id) => {
    if (await enforce(gate, id)) await read(id);
    await gate.afterPass(gate, id);
  });
}

export async function reviewAllGroups(gate: Gate, read: ReviewOptions["read"]): Promise<void> {
  for (const { name, size } of await findGroups(gate.store.db)) {
    if (size > 0) await reviewGroup(gate, name, { afterPass: true, read }).catch(gate.onError);
  }
}
