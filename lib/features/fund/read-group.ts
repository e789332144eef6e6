import { and, desc, eq, lt } from "drizzle-orm";
import type { Database } from "@/db/database";
import { ifGiven } from "@/db/filters";
import { findGroup, groupInReach, requireWholeGroup, seesHaltNote, seesWhole } from "@/db/groups";
import { groupVersions } from "@/db/schema";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { groupWarnings } from "@/lib/core/groups/members";
import type { GroupSummary } from "@/lib/core/messages/groups";
import type { GroupLimits } from "@/lib/core/rules/group-limits";
import type { Halt } from "@/lib/core/state/account-state";
import { type IsoTime, iso } from "@/lib/core/time";
import { summarizeGroup } from "./group-summary";
import { holdingsLoader } from "./holdings";

const VERSIONS_PER_PAGE = 20;

export interface GroupDetail extends GroupSummary {
  /** Its note may name a member, so someone who lacks one gets none. */
  haltedBy: Omit<Halt, "level"> | null;
  dailyLossUntil: IsoTime | null;
  warnings: string[];
}

/** Null for a group that does not exist and for one in which the actor has no member alike. */
export async function readGroup(
  db: Database,
  actor: Actor,
  params: { group: string },
  now: IsoTime = iso(Date.now()),
): Promise<GroupDetail | null> {
  authorize(actor, "read");
  return db.readConsistently(async (reader) => {
    const group = await findGroup(reader, params.group);
    const found = group && (await groupInReach(reader, actor, group));
    if (!group || !found) return null;
    const load = await holdingsLoader(reader, now);
    const isWhole = seesWhole(actor, found);
    const states = (await load(found.members)).map(({ state }) => state);
    return {
      ...(await summarizeGroup(reader, actor, found, load, now)),
      haltedBy: group.halt && {
        by: group.halt.by,
        at: group.halt.at,
        note: seesHaltNote(actor, found) ? group.halt.note : undefined,
      },
      dailyLossUntil: group.dailyLossUntil,
      warnings: isWhole && states.length > 0 ? groupWarnings(states, group.limits) : [],
    };
  });
}

/** What a version sets. */
export interface GroupTerms {
  accounts: string[];
  limits: GroupLimits;
}

export interface GroupVersion {
  version: number;
  at: IsoTime;
  author: string;
  note: string | null;
  /** Null if it had a member that the viewer lacks. */
  terms: GroupTerms | null;
  /** Of the version before. Null for the first too. */
  previous: GroupTerms | null;
}

export interface GroupHistory {
  currency: string;
  current: GroupTerms & { version: number };
  /** Newest first. */
  versions: GroupVersion[];
}

export function readGroupHistory(db: Database, actor: Actor, params: { group: string; before?: number }): Promise<GroupHistory> {
  return db.readConsistently(async (reader) => {
    const { group, members } = await requireWholeGroup(reader, actor, "read", params.group);
    const rows = await reader.orm
      .select()
      .from(groupVersions)
      .where(and(eq(groupVersions.group, group.name), ifGiven(lt, groupVersions.version, params.before)))
      .orderBy(desc(groupVersions.version))
      .limit(VERSIONS_PER_PAGE + 1);
    const visible = rows.map(({ accounts, limits }) =>
      accounts.every((id) => reaches(actor, id)) ? { accounts, limits } : null,
    );
    const versions = rows.slice(0, VERSIONS_PER_PAGE).map(({ version, at, author, note }, index): GroupVersion => {
      const [terms = null, previous = null] = visible.slice(index, index + 2);
      // A note may name the member that its version took out.
      return { version, at, author, note: terms && (previous || version === 1) ? note : null, terms, previous };
    });
    return { currency: group.currency, current: { version: group.version, accounts: members, limits: group.limits }, versions };
  });
}
