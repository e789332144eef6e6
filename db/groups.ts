import { and, eq, getTableColumns, gt, lt, max, ne, not, sql } from "drizzle-orm";
import { type Actor, authorize, type Permission } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { CashSeen } from "@/lib/core/events/groups";
import type { Membership } from "@/lib/core/groups/facts";
import { type GroupTotals, totalsOf } from "@/lib/core/groups/totals";
import type { AccountState } from "@/lib/core/state/account-state";
import type { GroupState } from "@/lib/core/state/group-state";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { Reader } from "./database";
import { among, prepared } from "./filters";
import { accounts, groupCashSeen, groupMembers, groups, groupTotals, memberReads, memberships } from "./schema";

const given = sql.placeholder;

export const findGroup = async (db: Reader, name: string): Promise<GroupState | null> =>
  (await db.orm.select().from(groups).where(eq(groups.name, name)).get()) ?? null;

export const findGroups = (db: Reader): Promise<GroupState[]> => db.orm.select().from(groups).orderBy(groups.name);

export async function memberIdsOf(db: Reader, name: string): Promise<string[]> {
  const rows = await db.orm.select().from(groupMembers).where(eq(groupMembers.group, name)).orderBy(groupMembers.account);
  return rows.map(({ account }) => account);
}

/** In one statement, so that they are all of one moment. An id that names no account is left out. */
export async function statesOf(db: Reader, ids: readonly string[]): Promise<AccountState[]> {
  const rows = await db.orm.select({ state: accounts.state }).from(accounts).where(among(accounts.id, ids)).orderBy(accounts.id);
  return rows.map(({ state }) => state);
}

export const memberStatesOf = async (db: Reader, name: string): Promise<AccountState[]> =>
  statesOf(db, await memberIdsOf(db, name));

export const cashSeenOf = async (db: Reader, name: string): Promise<CashSeen> =>
  (await db.orm.select().from(groupCashSeen).where(eq(groupCashSeen.group, name)).get())?.seen ?? {};

export const storedTotalsOf = async (db: Reader, name: string): Promise<GroupTotals | undefined> =>
  (await db.orm.select().from(groupTotals).where(eq(groupTotals.group, name)).get())?.totals;

export const countTotals = async (db: Reader, { name, limits }: GroupState): Promise<GroupTotals> =>
  totalsOf(await memberStatesOf(db, name), limits);

export interface GroupOfMember {
  account: string;
  group: GroupState;
  totals: GroupTotals | null;
  read: { readAt: IsoTime; freshUntil: IsoTime } | null;
}

const groupsOfMembers = prepared(({ orm }) =>
  orm
    .select({
      account: groupMembers.account,
      group: getTableColumns(groups),
      totals: groupTotals.totals,
      read: { readAt: memberReads.readAt, freshUntil: memberReads.freshUntil },
    })
    .from(groupMembers)
    .innerJoin(groups, eq(groups.name, groupMembers.group))
    .leftJoin(groupTotals, eq(groupTotals.group, groupMembers.group))
    .leftJoin(memberReads, and(eq(memberReads.account, groupMembers.account), eq(memberReads.group, groupMembers.group)))
    .where(among(groupMembers.account, given("accounts")))
    .orderBy(groups.name),
);

/** The groups of these accounts, by name. Its cost does not grow with their other members. */
export const groupsOf = (db: Reader, ...ids: string[]): Promise<GroupOfMember[]> =>
  groupsOfMembers(db).all({ accounts: JSON.stringify(ids) });

/** A read that is dated further ahead than this was made before the clock was set back. */
const MOST_SECONDS_AHEAD = 60;

const unreadMembers = prepared(({ orm }) => {
  const others = and(eq(memberReads.group, given("group")), ne(memberReads.account, given("except")));
  const select = () => orm.select({ account: memberReads.account, readAt: memberReads.readAt }).from(memberReads);
  return select()
    .where(and(others, lt(memberReads.freshUntil, given("now"))))
    .unionAll(select().where(and(others, gt(memberReads.readAt, given("ahead")))))
    .limit(given("limit"));
});

/** The members that have had no fresh, reconciled read for their `maxPortfolioAgeSeconds`. `readAt` is empty if they never had one. */
export function unreadMembersOf(
  db: Reader,
  group: string,
  now: IsoTime,
  { except = "", limit = Number.MAX_SAFE_INTEGER } = {},
): Promise<{ account: string; readAt: IsoTime }[]> {
  return unreadMembers(db).all({ group, except, now, ahead: plusSeconds(now, MOST_SECONDS_AHEAD), limit });
}

export async function membershipsOf(db: Reader, account: string, now: IsoTime): Promise<Membership[]> {
  const found: Membership[] = [];
  for (const { group, totals } of await groupsOf(db, account)) {
    const unread = await unreadMembersOf(db, group.name, now, { except: account, limit: 1 });
    found.push({ group, totals: totals ?? (await countTotals(db, group)), othersKnown: unread.length === 0 });
  }
  return found;
}

export interface GroupInReach {
  group: GroupState;
  /** Only those that the actor has. */
  members: string[];
  /** Without it, the actor may learn the room that is left, and no limit, total or other member. */
  hasEveryMember: boolean;
  /** When the last account that the actor lacks left it. A note or figure from until then may be about that account. */
  strangerLeftAt: IsoTime | null;
}

async function lastStrangerLeftAt(db: Reader, name: string, reach: readonly string[]): Promise<IsoTime | null> {
  const isStranger = and(eq(memberships.group, name), not(among(memberships.account, reach)));
  return (
    (
      await db.orm
        .select({ at: max(memberships.leftAt) })
        .from(memberships)
        .where(isStranger)
        .get()
    )?.at ?? null
  );
}

/** An agent is the party being limited, so it learns only the room even if its key has every member. */
export const seesWhole = (actor: Actor, { hasEveryMember }: GroupInReach): boolean => hasEveryMember && actor.role !== "agent";

/** A halt's note may name any account that has been a member since it was written. */
export function seesHaltNote(actor: Actor, found: GroupInReach): boolean {
  return seesWhole(actor, found) && (found.group.halt?.at ?? "") > (found.strangerLeftAt ?? "");
}

/** Null if the actor has none of its members. */
export async function groupInReach(db: Reader, { accounts: reach }: Actor, group: GroupState): Promise<GroupInReach | null> {
  const all = await memberIdsOf(db, group.name);
  const within = new Set(reach ?? all);
  const members = all.filter((id) => within.has(id));
  if (reach && members.length === 0) return null;
  const strangerLeftAt = reach && (await lastStrangerLeftAt(db, group.name, reach));
  return { group, members, hasEveryMember: members.length === all.length, strangerLeftAt };
}

/** A group of which the actor has no member is not told apart from one that does not exist. */
export async function requireGroup(db: Reader, actor: Actor, permission: Permission, name: string): Promise<GroupInReach> {
  authorize(actor, permission);
  const group = await findGroup(db, name);
  const found = group && (await groupInReach(db, actor, group));
  if (!found) throw refusal("not_found", `group: there is no group "${name}" among your accounts.`);
  return found;
}

export async function requireWholeGroup(db: Reader, actor: Actor, permission: Permission, name: string): Promise<GroupInReach> {
  const found = await requireGroup(db, actor, permission, name);
  if (!found.hasEveryMember) throw refusal("forbidden", "group: only someone who has every one of its accounts may do this.");
  return found;
}
