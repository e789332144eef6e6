import { and, eq } from "drizzle-orm";
import type { Database } from "@/db/database";
import { groupVersions } from "@/db/schema";
import { type Action, symbolOf } from "@/lib/core/action";
import { type Actor, reaches } from "@/lib/core/actor";
import { type DecimalText, dec, text } from "@/lib/core/decimal";
import { assetLimitOf, type GroupLimits } from "@/lib/core/rules/group-limits";
import { assetRoomIn } from "@/lib/core/rules/groups";
import type { GroupFacts, World } from "@/lib/core/world/world";

export interface GroupFigure {
  label: string;
  /** Negative past the limit. */
  room: DecimalText;
  latched: boolean;
  /** These two are null for a viewer who lacks one of the members. `used` is negative for a day's gain. */
  used: DecimalText | null;
  limit: DecimalText | null;
}

export interface JudgedGroup extends Pick<GroupFacts, "name" | "version" | "othersKnown"> {
  figures: GroupFigure[];
}

function figuresOf(facts: GroupFacts, limits: GroupLimits | null, action: Action): GroupFigure[] {
  const figure = (
    label: string,
    room: DecimalText | undefined,
    limit: DecimalText | undefined,
    latched = false,
  ): GroupFigure[] =>
    room === undefined ? [] : [{ label, room, latched, limit: limit ?? null, used: limit ? text(dec(limit).minus(room)) : null }];
  const { grossRoom, dailyLoss, drawdown } = facts;
  const asset = assetRoomIn(facts, symbolOf(action) ?? "");
  const assetLimit = asset && limits ? assetLimitOf(limits, asset.asset) : undefined;
  return [
    ...figure("Gross exposure", grossRoom, limits?.maxGrossExposure),
    ...figure(`${asset?.asset}, long`, asset?.buy, assetLimit),
    ...figure(`${asset?.asset}, short`, asset?.sell, assetLimit),
    ...figure("Daily loss", dailyLoss?.room, limits?.maxDailyLoss, dailyLoss?.latched),
    ...figure("Drawdown", drawdown?.room, limits?.maxDrawdown, drawdown?.latched),
  ];
}

/** Each group as a verdict found it, before the order. The totals are the limits of that version less the recorded room. */
export function loadJudgedGroups(db: Database, actor: Actor, { mandate }: World, action: Action): Promise<JudgedGroup[]> {
  return Promise.all(
    (mandate.groups ?? []).map(async (facts) => {
      const { name, version, othersKnown } = facts;
      const isThatVersion = and(eq(groupVersions.group, name), eq(groupVersions.version, version));
      const saved = await db.orm.select().from(groupVersions).where(isThatVersion).get();
      const limits = saved?.accounts.every((id) => reaches(actor, id)) ? saved.limits : null;
      return { name, version, othersKnown, figures: figuresOf(facts, limits, action) };
    }),
  );
}
