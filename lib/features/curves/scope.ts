import { and, desc, eq, sql } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { among, withinReach } from "@/db/filters";
import { requireWholeGroup } from "@/db/groups";
import { accounts, groupSeries, groupVersions } from "@/db/schema";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { EvidenceLevel } from "@/lib/core/names";
import type { IsoTime } from "@/lib/core/time";
import type { CurveScope } from "./curve";

export interface Subject {
  series: string[];
  currency: string;
  evidence: EvidenceLevel[];
  /** The first reading that the viewer may see, where there are earlier ones. */
  visibleFrom?: { seq: number; at: IsoTime };
}

const CURRENCY = sql<string>`${accounts.state} ->> '$.config.currency'`;

/** A group's past readings hold its past members' figures. */
async function firstVisibleVersion(db: Reader, actor: Actor, name: string): Promise<Subject["visibleFrom"]> {
  if (!actor.accounts) return undefined;
  const versions = await db.orm
    .select()
    .from(groupVersions)
    .where(eq(groupVersions.group, name))
    .orderBy(desc(groupVersions.version));
  const hidden = versions.findIndex((version) => version.accounts.some((id) => !reaches(actor, id)));
  return hidden > 0 ? versions[hidden - 1] : undefined;
}

export async function subjectOf(db: Reader, actor: Actor, scope: CurveScope): Promise<Subject> {
  if ("group" in scope) {
    const { group, members } = await requireWholeGroup(db, actor, "read", scope.group);
    if (actor.role === "agent") throw refusal("forbidden", "group: an agent may know the room that is left, and no total.");
    const levels = await db.orm.selectDistinct({ level: accounts.evidence }).from(accounts).where(among(accounts.id, members));
    return {
      series: [groupSeries(group.name)],
      currency: group.currency,
      evidence: levels.map(({ level }) => level).sort(),
      visibleFrom: await firstVisibleVersion(db, actor, group.name),
    };
  }
  if ("account" in scope) {
    authorize(actor, "read", scope.account);
    const columns = { evidence: accounts.evidence, currency: CURRENCY };
    const found = await db.orm.select(columns).from(accounts).where(eq(accounts.id, scope.account)).get();
    if (!found) throw refusal("not_found", `account: there is no account "${scope.account}".`);
    return { series: [scope.account], currency: found.currency, evidence: [found.evidence] };
  }
  authorize(actor, "read");
  const rows = await db.orm
    .select({ id: accounts.id })
    .from(accounts)
    .where(and(withinReach(actor, accounts.id), eq(accounts.evidence, scope.evidence), eq(CURRENCY, scope.currency)));
  return { series: rows.map(({ id }) => id), currency: scope.currency, evidence: [scope.evidence] };
}
