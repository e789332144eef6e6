import { eq } from "drizzle-orm";
import { meetsClaim } from "@/lib/core/groups/facts";
import { addTotals, type GroupTotals, shareOf } from "@/lib/core/groups/totals";
import { sameJson } from "@/lib/core/json-patch";
import { groupBy } from "@/lib/core/records";
import type { AccountState } from "@/lib/core/state/account-state";
import type { GroupClaim } from "@/lib/core/state/group-state";
import { build, type Reader, type Statement } from "./database";
import { countTotals, findGroup, type GroupOfMember, groupsOf } from "./groups";
import { groupTotals } from "./schema";
import { insert } from "./views/view";

/** What an append has to do with groups. */
export interface GroupTerms {
  account: string | null;
  /** The account's state before and after, if it has changed. */
  change?: { before: AccountState; after: AccountState };
  /** For an entry: one for each group that the account was in when it was judged. */
  claims?: readonly GroupClaim[];
  /** For a group's own events: the revision that they were computed from, or 0 for a new group. */
  group?: { name: string; revision: number };
}

/** Whoever next needs them counts them afresh. */
export const forgetTotals = (name?: string): Statement =>
  build.delete(groupTotals).where(name === undefined ? undefined : eq(groupTotals.group, name));

function claimsHold(claims: readonly GroupClaim[], groups: readonly GroupOfMember[], totals: Map<string, GroupTotals>): boolean {
  if (claims.length !== groups.length) return false;
  return groups.every(({ group: { name, revision } }) => {
    const [claim, held] = [claims.find(({ group }) => group === name), totals.get(name)];
    return claim?.revision === revision && held !== undefined && meetsClaim(held, claim);
  });
}

/**
 * Goes through a batch in order, moving each group's totals by its members' changes, and turns away an entry whose room
 * another has taken. Call it after reading the log's head: the commit fails if anything that it read has changed since.
 */
export async function guardGroups<Append extends GroupTerms>(
  db: Reader,
  batch: readonly Append[],
): Promise<{ overtaken: Set<Append>; statements: Statement[] }> {
  const ids = batch.flatMap(({ account, change, claims }) => (account !== null && (change || claims) ? account : []));
  const memberships = ids.length > 0 ? await groupsOf(db, ...ids) : [];
  const totals = new Map<string, GroupTotals>();
  for (const { group, totals: stored } of memberships) {
    if (!totals.has(group.name)) totals.set(group.name, stored ?? (await countTotals(db, group)));
  }

  const byAccount = groupBy(memberships, ({ account }) => account);
  const overtaken = new Set<Append>();
  const changedGroups = new Set<string>();
  for (const append of batch) {
    const { account, change, claims, group } = append;
    if (group) {
      const isCurrent = !changedGroups.has(group.name) && ((await findGroup(db, group.name))?.revision ?? 0) === group.revision;
      if (isCurrent) changedGroups.add(group.name);
      else overtaken.add(append);
    }
    const groups = byAccount.get(account ?? "") ?? [];
    // A group's change earlier in the batch is not in what was read, and may have made this account a member.
    if (claims && (changedGroups.size > 0 || !claimsHold(claims, groups, totals))) overtaken.add(append);
    if (!change || overtaken.has(append)) continue;
    for (const { name, limits } of groups.map((each) => each.group)) {
      const difference = addTotals(shareOf(change.after, limits), shareOf(change.before, limits), -1);
      totals.set(name, addTotals(totals.get(name) as GroupTotals, difference));
    }
  }

  const stored = new Map(memberships.map(({ group, totals }) => [group.name, totals]));
  const moved = [...totals].filter(([name, each]) => !sameJson(each, stored.get(name)));
  return { overtaken, statements: moved.map(([group, each]) => insert(groupTotals, { group, totals: each }, "REPLACE")) };
}
