import { and, eq, exists } from "drizzle-orm";
import type { Database, Reader } from "@/db/database";
import { ifGiven, withinReach } from "@/db/filters";
import {
  countTotals,
  type GroupInReach,
  groupInReach,
  requireGroup,
  seesWhole,
  statesOf,
  storedTotalsOf,
  unreadMembersOf,
} from "@/db/groups";
import { groupMembers, groups } from "@/db/schema";
import { symbolsInPlay } from "@/lib/core/account/build-world";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { type Decimal, type DecimalText, dec, text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { lossesOf } from "@/lib/core/groups/facts";
import { grossOf, NO_EXPOSURE } from "@/lib/core/groups/totals";
import type { GroupFigures, GroupSummary } from "@/lib/core/messages/groups";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { assetOf } from "@/lib/core/rules/group-limits";
import { type GroupState, latchesIn, standingOf } from "@/lib/core/state/group-state";
import { type IsoTime, nextDayStart, plusDays } from "@/lib/core/time";
import { countDoubts, holdingsLoader, type LoadHoldings } from "./holdings";
import { DEFAULT_LISTED, type GroupFilter } from "./params";

/** These may be the loss of an account that has left, and that the viewer lacks. Under a limit, the room gives them anyway. */
function withheldLosses({ group: { limits, book }, strangerLeftAt }: GroupInReach, now: IsoTime): Partial<GroupFigures> {
  if (strangerLeftAt === null) return {};
  // A day keeps its end through a change of time zone.
  const leftToday =
    now < nextDayStart(strangerLeftAt, limits.timezone) ||
    (now < book.risk.dayEndsAt && book.risk.dayEndsAt < plusDays(strangerLeftAt, 1));
  return {
    ...(leftToday && limits.maxDailyLoss === undefined && { dayResult: null }),
    ...(limits.maxDrawdown === undefined && { drawdown: null }),
  };
}

const roomUnder = (limit: DecimalText | undefined, used: Decimal): DecimalText | null =>
  limit === undefined ? null : text(dec(limit).minus(used));

export async function summarizeGroup(
  db: Reader,
  actor: Actor,
  found: GroupInReach,
  load: LoadHoldings,
  now: IsoTime,
): Promise<GroupSummary> {
  const { group, members } = found;
  const { name, limits } = group;
  const isWhole = seesWhole(actor, found);
  const own = await load(members);
  const totals = (await storedTotalsOf(db, name)) ?? (await countTotals(db, group));
  const losses = lossesOf(group, dec(totals.earned), now);
  const unread = await unreadMembersOf(db, name, now);

  // Which other assets have a limit would say what the other members trade.
  const traded = new Set(
    own
      .flatMap(({ state }) => [...state.mandate.rules.symbols, ...symbolsInPlay(state)])
      .map((symbol) => assetOf(limits, symbol)),
  );
  // Where nobody is short, the room for shorts is the limit itself, so only someone who can use it is told.
  const knowsShorts = isWhole || own.some(({ state }) => state.mandate.rules.allowShort);
  const assets = Object.entries(limits.maxAssetExposure ?? {})
    .filter(([asset]) => isWhole || traded.has(asset))
    .map(([asset, limit]) => ({ asset, limit: dec(limit), ...(totals.assets[asset] ?? NO_EXPOSURE) }));

  return {
    name,
    version: group.version,
    currency: isWhole ? group.currency : (own[0]?.state.config.currency ?? ""),
    halt: group.halt?.level ?? null,
    latches: latchesIn(standingOf(group), now),
    accounts: members,
    allRead: unread.length === 0,
    unread: unread
      .filter(({ account }) => reaches(actor, account))
      .map(({ account, readAt }) => ({ account, readAt: readAt || null })),
    room: {
      grossExposure: roomUnder(limits.maxGrossExposure, grossOf(totals)),
      assets: assets.map(({ asset, limit, long, short }) => ({
        asset,
        long: text(limit.minus(long)),
        short: knowsShorts ? text(limit.minus(short)) : null,
      })),
      dailyLoss: roomUnder(limits.maxDailyLoss, losses.dailyLoss),
      drawdown: roomUnder(limits.maxDrawdown, losses.drawdown),
    },
    limits: isWhole ? limits : null,
    figures: isWhole
      ? {
          size: group.size,
          evidence: EVIDENCE_LEVELS.filter((level) => own.some(({ state }) => state.config.evidence === level)),
          equity: totals.equity,
          dayResult: text(losses.dailyLoss.neg()),
          drawdown: text(losses.drawdown),
          ...withheldLosses(found, now),
          long: totals.long,
          short: totals.short,
          assets: assets.map(({ asset, long, short }) => ({ asset, long, short })),
          doubts: countDoubts(own),
        }
      : null,
  };
}

/** By name: the groups in which the actor has a member. */
export function findGroupsInReach(db: Reader, actor: Actor, { account, group }: GroupFilter = {}): Promise<GroupState[]> {
  const reach = withinReach(actor, groupMembers.account, account);
  const hasMember =
    reach &&
    exists(
      db.orm
        .select()
        .from(groupMembers)
        .where(and(eq(groupMembers.group, groups.name), reach)),
    );
  return db.orm
    .select()
    .from(groups)
    .where(and(hasMember, ifGiven(eq, groups.name, group)))
    .orderBy(groups.name);
}

export async function summarizeGroups(
  db: Reader,
  actor: Actor,
  states: readonly GroupState[],
  load: LoadHoldings,
  now: IsoTime,
): Promise<GroupSummary[]> {
  const summaries: GroupSummary[] = [];
  for (const group of states) {
    const found = await groupInReach(db, actor, group);
    if (found) summaries.push(await summarizeGroup(db, actor, found, load, now));
  }
  return summaries;
}

export async function listGroups(
  db: Database,
  actor: Actor,
  { now, ...filter }: GroupFilter & { now: IsoTime },
): Promise<{ items: GroupSummary[]; nextCursor: string | null }> {
  authorize(actor, "read", filter.account);
  const { cursor = "", limit = DEFAULT_LISTED } = filter;
  return db.readConsistently(async (reader) => {
    // A mistyped name must not pass for a group that is not halted.
    if (filter.group !== undefined) await requireGroup(reader, actor, "read", filter.group);
    if (filter.account !== undefined && (await statesOf(reader, [filter.account])).length === 0)
      throw refusal("not_found", `account: there is no account "${filter.account}".`);
    const rest = (await findGroupsInReach(reader, actor, filter)).filter(({ name }) => name > cursor);
    const items = await summarizeGroups(reader, actor, rest.slice(0, limit), await holdingsLoader(reader, now), now);
    return { items, nextCursor: rest.length > limit ? (items.at(-1)?.name ?? null) : null };
  });
}
