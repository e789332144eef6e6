import { eq } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { columnsOf, withinReach } from "@/db/filters";
import { requireGroup } from "@/db/groups";
import { accounts, groupMembers, groups } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { stateField } from "@/lib/features/accounts";
import { type Curve, readCurve } from "@/lib/features/curves";
import type { ScopeFilter } from "./filter";

const MOST_CURVES = 4;

/** The groups whose timelines the actor may ask for. */
export async function listGroupNames(db: Reader, actor: Actor): Promise<string[]> {
  authorize(actor, "read");
  const rows = await db.orm
    .selectDistinct(columnsOf(groups, "name"))
    .from(groups)
    .leftJoin(groupMembers, eq(groupMembers.group, groups.name))
    .where(withinReach(actor, groupMembers.account))
    .orderBy(groups.name);
  return rows.map(({ name }) => name);
}

export interface ActivityCurves {
  /** Null for a group of which the actor lacks a member. */
  curves: Curve[] | null;
  /** How many more there are. */
  leftOut: number;
}

/** The equity above a timeline. Levels of evidence and currencies are never added, so all accounts have a curve for each pair. */
export async function readActivityCurves(db: Reader, actor: Actor, filter: ScopeFilter): Promise<ActivityCurves> {
  const { account, group, replays, from, to } = filter;
  if (account !== undefined) return { curves: [await readCurve(db, actor, { account, from, to })], leftOut: 0 };
  if (group !== undefined) {
    const { hasEveryMember } = await requireGroup(db, actor, "read", group);
    return { curves: hasEveryMember ? [await readCurve(db, actor, { group, from, to })] : null, leftOut: 0 };
  }
  authorize(actor, "read");
  const currency = stateField<string>("config.currency");
  const found = await db.orm
    .selectDistinct({ evidence: accounts.evidence, currency })
    .from(accounts)
    .where(withinReach(actor, accounts.id))
    .orderBy(currency);
  const pairs = found
    .filter(({ evidence }) => replays === "true" || evidence !== "replay")
    .sort((a, b) => EVIDENCE_LEVELS.indexOf(b.evidence) - EVIDENCE_LEVELS.indexOf(a.evidence));
  const curves: Curve[] = [];
  for (const pair of pairs.slice(0, MOST_CURVES)) curves.push(await readCurve(db, actor, { ...pair, from, to }));
  return { curves, leftOut: pairs.length - curves.length };
}
