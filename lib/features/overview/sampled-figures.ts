import type { Database } from "@/db/database";
import { countTotals, findGroups, memberIdsOf, storedTotalsOf, unreadMembersOf } from "@/db/groups";
import { loadMeterFacts } from "@/db/past-facts";
import { lastKnownWorld } from "@/lib/core/account/build-world";
import { type DecimalText, dec, max, text, ZERO } from "@/lib/core/decimal";
import { lossesOf } from "@/lib/core/groups/facts";
import { type GroupTotals, grossOf, NO_EXPOSURE } from "@/lib/core/groups/totals";
import { distinctSorted } from "@/lib/core/records";
import { METERS } from "@/lib/core/rules";
import { POLICY_VERSION } from "@/lib/core/rules/types";
import type { AccountConfig, AccountState } from "@/lib/core/state/account-state";
import { type GroupState, latchesIn, standingOf } from "@/lib/core/state/group-state";
import type { IsoTime } from "@/lib/core/time";
import type { Unit } from "@/lib/core/verdict";
import { equityIsKnown, exposureBySide } from "@/lib/core/world/figures";
import type { Exposure } from "@/lib/core/world/world";

// What a monitor samples of each account and group. It cannot show a caveat, so a figure that is in doubt is null.

export interface SampledLimit {
  name: string;
  unit: Unit;
  /** Only for a group's limit on one asset. */
  asset?: { name: string; side: keyof Exposure };
  used: DecimalText | null;
  limit: DecimalText;
}

export interface SampledFigures {
  name: string;
  /** A group may have several of each, which are joined by a plus. */
  evidence: string;
  currency: string;
  equity: DecimalText | null;
  exposure: Exposure | null;
  /** Only those that are set. */
  limits: SampledLimit[];
}

export interface SampledGroup extends SampledFigures {
  members: number;
  unreadMembers: number;
  isHalted: boolean;
  isLatched: boolean;
}

export async function sampleAccount(db: Database, state: AccountState, now: IsoTime): Promise<SampledFigures> {
  const { id: account, evidence, currency } = state.config;
  const [world, mandate] = [lastKnownWorld(state, now), state.mandate.rules];
  // A position without a fresh quote stands at its last mark, as it does for every limit.
  const isRead = state.feed.problems.every(({ symbol }) => symbol !== undefined);
  const equity = isRead && equityIsKnown(world) ? (state.risk?.equity ?? null) : null;
  const past = await loadMeterFacts(db, { account, mandate, world });
  const limits = METERS.flatMap(({ name, unit, read }): SampledLimit[] => {
    const use = read({ world, mandate, policyVersion: POLICY_VERSION, past, equity });
    return use?.limit ? [{ name, unit: use.unit ?? unit, used: equity === null ? null : use.actual, limit: use.limit }] : [];
  });
  const exposure = equity === null ? null : exposureBySide(world, mandate);
  return { name: account, evidence, currency, equity, exposure, limits };
}

function limitsOfGroup(group: GroupState, totals: GroupTotals, now: IsoTime): SampledLimit[] {
  const { maxDailyLoss, maxDrawdown, maxGrossExposure, maxAssetExposure = {} } = group.limits;
  const { dailyLoss, drawdown } = lossesOf(group, dec(totals.earned), now);
  const all = [
    { name: "dailyLoss", used: text(max(ZERO, dailyLoss)), limit: maxDailyLoss },
    { name: "drawdown", used: text(drawdown), limit: maxDrawdown },
    { name: "grossExposure", used: text(grossOf(totals)), limit: maxGrossExposure },
    ...Object.entries(maxAssetExposure).flatMap(([name, limit]) =>
      (["long", "short"] as const).map((side) => {
        const used = (totals.assets[name] ?? NO_EXPOSURE)[side];
        return { name: "assetExposure", asset: { name, side }, used, limit };
      }),
    ),
  ];
  return all.flatMap(({ limit, ...use }) => (limit === undefined ? [] : { ...use, limit, unit: "money" }));
}

/** A group with no members binds nobody, and is left out. */
export async function sampleGroups(db: Database, configs: Map<string, AccountConfig>, now: IsoTime): Promise<SampledGroup[]> {
  const sampled: SampledGroup[] = [];
  for (const group of (await findGroups(db)).filter(({ size }) => size > 0)) {
    const members = (await memberIdsOf(db, group.name)).flatMap((id) => configs.get(id) ?? []);
    const joined = (key: "evidence" | "currency"): string => distinctSorted(members.map((config) => config[key])).join("+");
    const unreadMembers = (await unreadMembersOf(db, group.name, now)).length;
    const totals = (await storedTotalsOf(db, group.name)) ?? (await countTotals(db, group));
    const { dailyLoss, drawdown } = latchesIn(standingOf(group), now);
    const isKnown = unreadMembers === 0;
    sampled.push({
      name: group.name,
      evidence: joined("evidence"),
      currency: joined("currency"),
      equity: isKnown ? totals.equity : null,
      exposure: isKnown ? { long: totals.long, short: totals.short } : null,
      limits: limitsOfGroup(group, totals, now).map((use) => (isKnown ? use : { ...use, used: null })),
      members: group.size,
      unreadMembers,
      isHalted: group.halt !== null,
      isLatched: dailyLoss || drawdown,
    });
  }
  return sampled;
}
