import { type Decimal, type DecimalText, dec, max, min, text, ZERO } from "../decimal";
import { value } from "../instruments/value";
import { groupBy } from "../records";
import { assetLimitOf, assetOf, type GroupLimits } from "../rules/group-limits";
import { assetRoomIn } from "../rules/groups";
import type { PlannedOrder } from "../rules/types";
import type { AccountState } from "../state/account-state";
import { earnedAt } from "../state/earnings";
import { type GroupClaim, type GroupState, standingOf } from "../state/group-state";
import { latchesFromGroup } from "../state/stops-on-entries";
import { type IsoTime, msOf } from "../time";
import { contractOf, equityIsKnown, equityOf, reducibleQty, sidedExposures } from "../world/figures";
import { cutoffOf, type GroupFacts, type World } from "../world/world";
import { addTotals, type GroupTotals, grossOf, NO_EXPOSURE, shareOf, totalsOfValues } from "./totals";

/** One of an account's groups, as it is stored now. */
export interface Membership {
  group: GroupState;
  /** With this member's stored share in them. */
  totals: GroupTotals;
  othersKnown: boolean;
}

/** The day's loss and the fall from the peak, once the members' `earned` adds up to this. A gain is negative. */
export function lossesOf({ book }: GroupState, earned: Decimal, now: IsoTime): { dailyLoss: Decimal; drawdown: Decimal } {
  const { equity: lastRead, dayEndsAt, dayStartEquity, peakEquity } = book.risk;
  const equity = earned.minus(book.earned).plus(lastRead);
  return {
    dailyLoss: dec(now < dayEndsAt ? dayStartEquity : lastRead).minus(equity),
    drawdown: max(ZERO, dec(peakEquity).minus(equity)),
  };
}

/**
 * The room that the limits on exposure leave for the symbols of a world, when the whole group holds `held`. Where nobody is
 * short, the room for shorts is the limit itself, so only an account that can use it is told.
 */
export function exposureRoomsIn(
  world: World,
  limits: GroupLimits,
  held: GroupTotals,
  mayShort: boolean,
): Pick<GroupFacts, "grossRoom" | "assets"> {
  const assets = [...groupBy(Object.keys(world.market.quotes), (symbol) => assetOf(limits, symbol))].flatMap(
    ([asset, symbols]) => {
      const limit = assetLimitOf(limits, asset);
      if (limit === undefined) return [];
      const { long, short } = held.assets[asset] ?? NO_EXPOSURE;
      return { asset, symbols, buy: text(dec(limit).minus(long)), ...(mayShort && { sell: text(dec(limit).minus(short)) }) };
    },
  );
  return {
    ...(limits.maxGrossExposure !== undefined && { grossRoom: text(dec(limits.maxGrossExposure).minus(grossOf(held))) }),
    ...(assets.length > 0 && { assets }),
  };
}

/** The other members count as they are stored, and this one as it has just been read. */
export function groupFactsOf({ group, totals, othersKnown }: Membership, state: AccountState, world: World): GroupFacts {
  const { limits } = group;
  const { rules } = state.mandate;
  const others = addTotals(totals, shareOf(state, limits), -1);
  const held = addTotals(others, totalsOfValues(sidedExposures(world, rules), limits));
  const earned = equityIsKnown(world) ? earnedAt(state, equityOf(world, rules)).plus(others.earned) : dec(totals.earned);
  const losses = lossesOf(group, earned, cutoffOf(world));
  const latches = latchesFromGroup(state, group.name, standingOf(group), cutoffOf(world));
  const lossRoom = (key: keyof typeof losses, limit: DecimalText | undefined): Partial<GroupFacts> =>
    limit === undefined ? {} : { [key]: { latched: latches[key], room: text(dec(limit).minus(losses[key])) } };
  return {
    name: group.name,
    version: group.version,
    othersKnown,
    ...exposureRoomsIn(world, limits, held, rules.allowShort),
    ...lossRoom("dailyLoss", limits.maxDailyLoss),
    ...lossRoom("drawdown", limits.maxDrawdown),
  };
}

/** What the commit of an entry must find. The others may have grown since it was judged, as far as it left room. */
export function claimOf(
  { group, totals }: Membership,
  facts: GroupFacts,
  world: World,
  { terms, price }: PlannedOrder,
): GroupClaim {
  const { symbol, side, qty } = terms;
  const opening = value(contractOf(world, symbol), max(ZERO, dec(qty).minus(reducibleQty(world, symbol, side))), price ?? 0);
  const atMost = (total: Decimal | DecimalText, room: DecimalText): DecimalText =>
    text(
      dec(room)
        .minus(min(dec(room), opening))
        .plus(total),
    );
  const asset = assetRoomIn(facts, symbol);
  const assetRoom = asset?.[side];
  const held = side === "buy" ? "long" : "short";
  return {
    group: group.name,
    revision: group.revision,
    ...(facts.grossRoom !== undefined && { gross: atMost(grossOf(totals), facts.grossRoom) }),
    ...(asset &&
      assetRoom !== undefined && {
        asset: { name: asset.asset, side: held, most: atMost(totals.assets[asset.asset]?.[held] ?? "0", assetRoom) },
      }),
  };
}

export const meetsClaim = (totals: GroupTotals, { gross, asset }: GroupClaim): boolean =>
  (gross === undefined || grossOf(totals).lte(gross)) &&
  (asset === undefined || dec(totals.assets[asset.name]?.[asset.side] ?? 0).lte(asset.most));

/** Shares of the tightest limit. Together, the members' stored marks are never further behind their latest reads than this. */
const EXPOSURE_TOLERANCE = "0.001";
const LOSS_TOLERANCE = "0.05";

/** The next day's loss counts from the last reading that was stored, so near the day's end every change is stored. */
export const isEndingDay = (limits: GroupLimits, dayEndsAt: IsoTime, now: IsoTime, intervalMs: number): boolean =>
  limits.maxDailyLoss !== undefined && now < dayEndsAt && msOf(dayEndsAt) - msOf(now) <= intervalMs;

/** How far the value of a member's positions may move before a reading is stored for the others' sake. */
export function toleranceOf(groups: readonly GroupState[], now: IsoTime, intervalMs: number): Decimal | undefined {
  if (groups.some(({ limits, book }) => isEndingDay(limits, book.risk.dayEndsAt, now, intervalMs))) return ZERO;
  const tolerances = groups.flatMap(({ limits, size }) => {
    const { maxGrossExposure, maxAssetExposure = {}, maxDailyLoss, maxDrawdown } = limits;
    const shares = (amounts: (DecimalText | undefined)[], share: string): Decimal[] =>
      amounts.flatMap((amount) => (amount === undefined || dec(amount).eq(0) ? [] : dec(amount).times(share).div(size)));
    return [
      ...shares([maxGrossExposure, ...Object.values(maxAssetExposure)], EXPOSURE_TOLERANCE),
      ...shares([maxDailyLoss, maxDrawdown], LOSS_TOLERANCE),
    ];
  });
  return tolerances.length > 0 ? tolerances.reduce(min) : undefined;
}

/** Whether the members' `earned` has moved too far from the group's stored reading for its peak and its day's start to wait. */
export const hasOutrunBook = ({ book, limits }: GroupState, earned: Decimal): boolean =>
  [limits.maxDailyLoss, limits.maxDrawdown].some(
    (limit) => limit !== undefined && earned.minus(book.earned).abs().gt(dec(limit).times(LOSS_TOLERANCE)),
  );
