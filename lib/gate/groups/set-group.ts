import { and, eq, not, sql } from "drizzle-orm";
import { z } from "zod";
import { build, type Statement } from "@/db/database";
import { among } from "@/db/filters";
import { forgetTotals } from "@/db/group-guard";
import { findGroup, groupsOf, memberIdsOf, requireWholeGroup, statesOf, unreadMembersOf } from "@/db/groups";
import { groupVersions, memberReads } from "@/db/schema";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { forEachAtOnce } from "@/lib/core/concurrency";
import { refusal } from "@/lib/core/errors";
import { type NewEvent, newEvent } from "@/lib/core/events/events";
import { checkMembers, groupWarnings, MAX_GROUPS_PER_ACCOUNT, MAX_MEMBERS } from "@/lib/core/groups/members";
import { cashSeenIn, type GroupReading, rebased } from "@/lib/core/groups/reading";
import { noteSchema } from "@/lib/core/messages/decisions";
import { accountIdSchema, newGroupNameSchema } from "@/lib/core/names";
import { distinctSorted, groupBy } from "@/lib/core/records";
import { groupLimitsSchema } from "@/lib/core/rules/group-limits";
import type { AccountState } from "@/lib/core/state/account-state";
import type { GroupState } from "@/lib/core/state/group-state";
import type { Gate } from "../gate";
import { noteUnstoredEquity } from "../reconcile/follow-groups";
import { observe, observeAlone } from "../reconcile/observe";
import {
  MEMBERS_AT_ONCE,
  membersFrom,
  membersThatMayOffset,
  reviewGroup,
  takeGroupReading,
  tellMembers,
} from "../reconcile/review-groups";

export const membersSchema = z
  .array(accountIdSchema, "expected a list of accounts")
  .max(MAX_MEMBERS, `may list at most ${MAX_MEMBERS} accounts`)
  .transform(distinctSorted);

export const groupChangeSchema = z.strictObject({
  group: newGroupNameSchema,
  accounts: membersSchema,
  limits: groupLimitsSchema,
  note: noteSchema.optional(),
  /** The version that the author started from, or 0 for a new group. If another has been saved since, the change is refused. */
  expectedVersion: z.int().min(0).optional(),
});
export type GroupChange = z.output<typeof groupChangeSchema>;

/** The group as it stands, once it is clear that the actor may make this change to it. Null for a new one. */
async function authorizeChange(gate: Gate, actor: Actor, change: GroupChange): Promise<GroupState | null> {
  const { group: name, accounts, expectedVersion } = change;
  authorize(actor, "operate");
  const foreign = accounts.find((id) => !reaches(actor, id));
  if (foreign) throw refusal("forbidden", `accounts: ${foreign} is not one of your accounts.`);
  const exists = (await findGroup(gate.store.db, name)) !== null;
  if (exists && expectedVersion === 0) throw refusal("request_conflict", `group: there is already a group "${name}".`);
  if (!exists && !expectedVersion) {
    if (accounts.length === 0) throw refusal("invalid_input", "accounts: a new group needs at least one account.");
    return null;
  }
  const { group } = await requireWholeGroup(gate.store.db, actor, "operate", name);
  if (expectedVersion === undefined || expectedVersion === group.version) return group;
  throw refusal(
    "request_conflict",
    `The group is now at version ${group.version}, and this change started from ${expectedVersion}.`,
  );
}

async function checkAccounts(
  gate: Gate,
  { group, accounts, limits }: GroupChange,
  states: AccountState[],
): Promise<string | null> {
  const found = new Set(states.map(({ config }) => config.id));
  const missing = accounts.find((id) => !found.has(id));
  if (missing) throw refusal("not_found", `accounts: there is no account "${missing}".`);
  const elsewhere = (await groupsOf(gate.store.db, ...accounts)).filter((each) => each.group.name !== group);
  const [full] =
    [...groupBy(elsewhere, ({ account }) => account)].find(([, each]) => each.length >= MAX_GROUPS_PER_ACCOUNT) ?? [];
  if (full) throw refusal("invalid_input", `accounts: ${full} is already in the limit of ${MAX_GROUPS_PER_ACCOUNT} groups.`);
  return checkMembers(states, limits);
}

/** A group keeps its losses and its peak through every version, even an empty one, so they must stay of one kind. */
async function checkAgainstPast(
  gate: Gate,
  group: GroupState,
  members: readonly AccountState[],
  currency: string,
  { par }: GroupChange["limits"],
): Promise<void> {
  if (currency !== group.currency && !par?.includes(group.currency)) {
    throw refusal(
      "invalid_input",
      `accounts: the group's losses are counted in ${group.currency}. Add a new group for ${currency}.`,
    );
  }
  const isFirst = and(eq(groupVersions.group, group.name), eq(groupVersions.version, 1));
  const first = await gate.store.db.orm.select().from(groupVersions).where(isFirst).get();
  const [founder] = await statesOf(gate.store.db, first?.accounts.slice(0, 1) ?? []);
  const kindOf = ({ config }: AccountState): string =>
    config.evidence === "live" ? "live accounts" : "accounts that are not live";
  const [member] = members;
  if (founder && member && kindOf(founder) !== kindOf(member)) {
    throw refusal(
      "invalid_input",
      `accounts: the group's losses are those of ${kindOf(founder)}. Add a new group for ${kindOf(member)}.`,
    );
  }
}

/** A new member counts as unread until its next read. */
const trackReads = ({ group, accounts }: GroupChange): Statement[] => [
  build.delete(memberReads).where(and(eq(memberReads.group, group), not(among(memberReads.account, accounts)))),
  build
    .insert(memberReads)
    .select(sql`SELECT value, ${group}, '', '' FROM json_each(${JSON.stringify(accounts)}) WHERE true`)
    .onConflictDoNothing(),
];

/** What the review after an edit could not find again, since the new version's book has taken it in. */
const eventsToKeep = ({ events, setsLatch }: GroupReading): NewEvent[] =>
  events.filter(({ type, body }) => (type === "group.read" ? body.certainLoss && !setsLatch : type !== "group.latched"));

interface StoredVersion {
  version: number;
  /** The members that it had or has. */
  everyone: AccountState[];
}

/** Its book is a reading too. So where that would be a new peak, the members that may offset the gain are read first. */
async function storeVersion(gate: Gate, actor: Actor, change: GroupChange, isConfirmed = false): Promise<StoredVersion> {
  const { db } = gate.store;
  const { group: name, accounts, limits, note } = change;
  const stored = await gate.store.transactGroup<StoredVersion | { unread: string[] }>(name, async (events, also) => {
    const group = await authorizeChange(gate, actor, change);
    const former = await memberIdsOf(db, name);
    const everyone = await statesOf(db, [...former, ...accounts]);
    const among = (ids: Set<string>): AccountState[] => everyone.filter(({ config }) => ids.has(config.id));
    const members = among(new Set(accounts));
    const currency = (await checkAccounts(gate, change, members)) ?? group?.currency ?? "";
    if (group) await checkAgainstPast(gate, group, members, currency, limits);
    // What the former members made up to now is the group's, whoever leaves. The review that follows sets any latch.
    const before = among(new Set(former));
    const last = group && (await takeGroupReading(gate, group, before));
    const unread = last?.setsPeak && !isConfirmed ? membersThatMayOffset(before) : [];
    if (unread.length > 0) return { unread };
    events.push(...(last ? eventsToKeep(last) : []));
    const version = (group?.version ?? 0) + 1;
    const book = rebased(last?.book ?? null, membersFrom(gate, members), limits, gate.now());
    const cashSeen = { ...last?.cashSeen, ...cashSeenIn(members) };
    const body = { group: name, version, accounts, limits, currency, book, cashSeen, by: actor.name, note };
    events.push(newEvent("group.set", gate.now(), body));
    also.push(forgetTotals(name), ...trackReads(change));
    return { version, everyone };
  });
  if ("version" in stored) return stored;
  await forEachAtOnce(stored.unread, MEMBERS_AT_ONCE, (id) => observeAlone(gate, id).catch(gate.onError));
  return storeVersion(gate, actor, change, true);
}

/** Adds a group, or saves a new version of its members and limits. With no members it binds nobody, and keeps its past. */
export async function setGroup(gate: Gate, actor: Actor, change: GroupChange): Promise<{ version: number; warnings: string[] }> {
  const { db } = gate.store;
  await authorizeChange(gate, actor, change);
  await checkAccounts(gate, change, await statesOf(db, change.accounts));
  const former = new Set(await memberIdsOf(db, change.group));
  const joining = change.accounts.filter((id) => !former.has(id));
  const members = new Set(change.accounts);
  const leavers = await statesOf(
    db,
    [...former].filter((id) => !members.has(id)),
  );
  const unread = new Set((await unreadMembersOf(db, change.group, gate.now())).map(({ account }) => account));
  // With no server running every member is unread, so one is down only if its last read failed too.
  const isDown = ({ config, feed }: AccountState): boolean =>
    unread.has(config.id) && feed.problems.some(({ symbol }) => symbol === undefined);
  const leaving = leavers.filter((state) => !isDown(state)).map(({ config }) => config.id);
  // A loss from before an account joins is none of the group's, and one from before it leaves is. Nobody waits for a leaver that is down.
  await forEachAtOnce([...joining, ...leaving], MEMBERS_AT_ONCE, async (id) => {
    const { observation } = await observe(gate, id);
    noteUnstoredEquity(gate, await gate.load(id), observation, gate.now());
  });

  const { version, everyone } = await storeVersion(gate, actor, change);
  const read = (id: string): Promise<unknown> => observeAlone(gate, id);
  async function takeEffect(): Promise<void> {
    await tellMembers(
      gate,
      everyone.map(({ config }) => config.id),
    );
    await forEachAtOnce(joining, MEMBERS_AT_ONCE, read);
    await reviewGroup(gate, change.group, { read });
  }
  await gate.followUp(takeEffect());
  const states = everyone.filter(({ config }) => members.has(config.id));
  return { version, warnings: groupWarnings(states, change.limits) };
}
