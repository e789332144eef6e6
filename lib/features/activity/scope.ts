import { and, eq, ne, sql } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { among, columnsOf, withinReach } from "@/db/filters";
import { requireGroup } from "@/db/groups";
import { accounts, memberships } from "@/db/schema";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { EvidenceLevel } from "@/lib/core/names";
import { groupBy } from "@/lib/core/records";
import type { ScopeFilter } from "./filter";
import { ALL_TIME, merged, type Span } from "./position";

export type Stay = typeof memberships.$inferSelect;

/** An account or a group, for a time. */
export interface OwnedSpan extends Span {
  owner: string;
}

/** With the changes that began and ended it. */
const spanOfStay = ({ joinedAt, joinedSeq, leftAt, leftSeq }: Stay): Span => ({
  from: { at: joinedAt, key: joinedSeq },
  to: leftAt === null || leftSeq === null ? ALL_TIME.to : { at: leftAt, key: leftSeq + 1 },
});

const spansBy = (owner: "account" | "group", stays: readonly Stay[]): OwnedSpan[] =>
  [...groupBy(stays, (stay) => stay[owner])].flatMap(([owner, own]) =>
    merged(own.map(spanOfStay)).map((span) => ({ ...span, owner })),
  );

export const staysIn = (db: Reader, groups: readonly string[]): Promise<Stay[]> =>
  db.orm.select().from(memberships).where(among(memberships.group, groups));

export async function requireAccount(db: Reader, actor: Actor, account: string): Promise<void> {
  authorize(actor, "read", account);
  if ((await db.orm.$count(accounts, eq(accounts.id, account))) === 0)
    throw refusal("not_found", `account: there is no account "${account}".`);
}

export function refuseBadScope({ account, group, from, to }: ScopeFilter): void {
  if (account !== undefined && group !== undefined)
    throw refusal("invalid_input", "group: give an account or a group, not both.");
  if (from !== undefined && to !== undefined && to < from) throw refusal("invalid_input", "to: it is before `from`.");
}

/** Whose rows the filter asks for, of those that the actor may read, and for what time. No two spans of one owner overlap. */
export async function accountSpansOf(db: Reader, actor: Actor, filter: ScopeFilter): Promise<OwnedSpan[]> {
  const { account, group, replays } = filter;
  authorize(actor, "read");
  refuseBadScope(filter);
  if (account !== undefined) {
    await requireAccount(db, actor, account);
    return [{ ...ALL_TIME, owner: account }];
  }
  if (group !== undefined) {
    await requireGroup(db, actor, "read", group);
    const stays = (await staysIn(db, [group])).filter((stay) => reaches(actor, stay.account));
    return spansBy("account", stays);
  }
  const wanted = and(withinReach(actor, accounts.id), replays === "true" ? undefined : ne(accounts.evidence, "replay"));
  const rows = await db.orm.select({ id: accounts.id }).from(accounts).where(wanted);
  return rows.map(({ id }) => ({ ...ALL_TIME, owner: id }));
}

/** A group's own events count for the time in which one of these accounts was in it. */
export async function groupSpansOf(
  db: Reader,
  actor: Actor,
  { account, group }: ScopeFilter,
  accountIds: readonly string[],
): Promise<OwnedSpan[]> {
  const found = await db.orm.select().from(memberships).where(among(memberships.account, accountIds));
  const stays = found.filter((stay) => group === undefined || stay.group === group);
  if (account !== undefined || actor.accounts !== null) return spansBy("group", stays);
  // Someone who has every account also sees what was done to a group while it was empty.
  return [...new Set(stays.map((stay) => stay.group))].map((owner) => ({ ...ALL_TIME, owner }));
}

export interface AccountLabel {
  evidence: EvidenceLevel;
  currency: string;
}

/** What the figures of each account must be read with. */
export async function labelsOf(db: Reader, ids: readonly (string | null)[]): Promise<(account: string) => AccountLabel> {
  const rows = await db.orm
    .select({ ...columnsOf(accounts, "id", "evidence"), currency: sql<string>`${accounts.state} ->> '$.config.currency'` })
    .from(accounts)
    .where(among(accounts.id, [...new Set(ids)]));
  const labels = new Map(rows.map(({ id, ...label }) => [id, label]));
  return (account) => labels.get(account) as AccountLabel;
}
