import { eq } from "drizzle-orm";
import { build } from "@/db/database";
import { type GroupOfMember, groupsOf } from "@/db/groups";
import { memberReads } from "@/db/schema";
import { buildWorld, type Observation } from "@/lib/core/account/build-world";
import { trustedView } from "@/lib/core/account/view-lag";
import { dec } from "@/lib/core/decimal";
import { hasOutrunBook, lossesOf } from "@/lib/core/groups/facts";
import { endHaltedHolds, isBehindGroups, noteGroups } from "@/lib/core/groups/standing";
import type { AccountState } from "@/lib/core/state/account-state";
import { latchesIn, standingOf } from "@/lib/core/state/group-state";
import { type IsoTime, msOf, plusSeconds, secondsBetween } from "@/lib/core/time";
import { equityIsKnown, equityOf, isReconciled } from "@/lib/core/world/figures";
import type { Gate } from "../gate";

// What a member's read has to do with its groups.

/** Brings an account's own record up to its groups' halts and latches, and gives those groups. */
export async function followGroups(gate: Gate, account: string): Promise<GroupOfMember[]> {
  const { db } = gate.store;
  const groups = await groupsOf(db, account);
  const statesIn = (each: GroupOfMember[]): GroupOfMember["group"][] => each.map(({ group }) => group);
  if (!isBehindGroups(await gate.load(account), statesIn(groups))) return groups;
  return gate.transact(account, async (draft) => {
    const current = await groupsOf(db, account);
    noteGroups(draft, statesIn(current));
    endHaltedHolds(draft);
    return current;
  });
}

/** Keeps what a read showed of equity beyond the stored reading. Gives whether the read was fresh and reconciled. */
export function noteUnstoredEquity(gate: Gate, state: AccountState, observation: Observation, now: IsoTime): boolean {
  const world = buildWorld(state, observation, now, []);
  if (!trustedView(state, observation.read, now) || !isReconciled(world)) return false;
  if (state.risk && equityIsKnown(world)) {
    const amount = equityOf(world, state.mandate.rules).minus(state.risk.equity);
    gate.unstoredEquity.set(state.config.id, { amount, at: now, storedAt: state.risk.readAt, earned: state.earnings?.earned });
  }
  return true;
}

/** At most once a second, so that a burst of proposals does not pay for a commit each. */
async function noteFreshness(
  gate: Gate,
  state: AccountState,
  groups: readonly GroupOfMember[],
  freshAt: IsoTime | null,
): Promise<void> {
  const reads = groups.map(({ read }) => read ?? { readAt: "", freshUntil: "" });
  const readAt = freshAt ?? reads[0]?.readAt;
  if (!readAt) return;
  const freshUntil = plusSeconds(readAt, state.mandate.rules.maxPortfolioAgeSeconds);
  if (reads.every((read) => read.freshUntil !== "" && Math.abs(secondsBetween(read.freshUntil, freshUntil)) < 1)) return;
  const isOwn = eq(memberReads.account, state.config.id);
  await gate.store.append([], [build.update(memberReads).set({ readAt, freshUntil }).where(isOwn)]);
}

function needsReview(gate: Gate, { account, group, totals }: GroupOfMember, now: IsoTime): boolean {
  const reviewedAt = gate.groupReviewedAt.get(group.name);
  if (!totals || !reviewedAt || Math.abs(msOf(now) - msOf(reviewedAt)) >= gate.equityIntervalMs) return true;
  const earned = dec(totals.earned).plus(gate.unstoredEquity.get(account)?.amount ?? 0);
  if (hasOutrunBook(group, earned)) return true;
  const losses = lossesOf(group, earned, now);
  const latches = latchesIn(standingOf(group), now);
  const { maxDailyLoss, maxDrawdown } = group.limits;
  return (
    (maxDailyLoss !== undefined && !latches.dailyLoss && losses.dailyLoss.gt(maxDailyLoss)) ||
    (maxDrawdown !== undefined && !latches.drawdown && losses.drawdown.gt(maxDrawdown))
  );
}

/** Tells a member's groups that it has been read. Gives those whose losses cannot wait for the background pass. */
export async function reportToGroups(gate: Gate, account: string, observation: Observation): Promise<string[]> {
  const [state, groups, now] = [await gate.load(account), await groupsOf(gate.store.db, account), gate.now()];
  await noteFreshness(gate, state, groups, noteUnstoredEquity(gate, state, observation, now) ? now : null);
  return groups.filter((each) => needsReview(gate, each, now)).map(({ group }) => group.name);
}
