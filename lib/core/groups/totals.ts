import { lastKnownWorld } from "../account/build-world";
import { type Decimal, type DecimalText, dec, text, ZERO } from "../decimal";
import { assetLimitOf, assetOf, type GroupLimits } from "../rules/group-limits";
import type { AccountState } from "../state/account-state";
import { storedPriceOf } from "../state/entry-prices";
import { type SidedValue, sidedExposures } from "../world/figures";
import type { Exposure } from "../world/world";

/**
 * Sums over the members, or one member's share of them. Only the assets that have a limit are kept, so its size does not grow
 * with the members. The writer keeps it by adding differences: to change how a share is valued, raise the groups view's version.
 */
export interface GroupTotals extends Exposure {
  equity: DecimalText;
  earned: DecimalText;
  assets: Record<string, Exposure>;
}

export const NO_EXPOSURE: Exposure = { long: "0", short: "0" };
export const NO_TOTALS: GroupTotals = { ...NO_EXPOSURE, equity: "0", earned: "0", assets: {} };

export const grossOf = ({ long, short }: Exposure): Decimal => dec(long).plus(short);

const plus = (a: DecimalText, b: DecimalText, sign: 1 | -1): DecimalText => text(dec(b).times(sign).plus(a));
const added = (a: Exposure, b: Exposure, sign: 1 | -1): Exposure => ({
  long: plus(a.long, b.long, sign),
  short: plus(a.short, b.short, sign),
});

export function addTotals(a: GroupTotals, b: GroupTotals, sign: 1 | -1 = 1): GroupTotals {
  const assets = { ...a.assets };
  for (const [asset, exposure] of Object.entries(b.assets)) {
    const sum = added(assets[asset] ?? NO_EXPOSURE, exposure, sign);
    if (grossOf(sum).eq(ZERO)) delete assets[asset];
    else assets[asset] = sum;
  }
  return { ...added(a, b, sign), equity: plus(a.equity, b.equity, sign), earned: plus(a.earned, b.earned, sign), assets };
}

export function totalsOfValues(values: readonly SidedValue[], limits: GroupLimits): GroupTotals {
  return values.reduce((totals, { symbol, side, worth }) => {
    const exposure = { ...NO_EXPOSURE, [side]: text(worth) };
    const asset = assetOf(limits, symbol);
    const assets = assetLimitOf(limits, asset) === undefined ? {} : { [asset]: exposure };
    return addTotals(totals, { ...NO_TOTALS, ...exposure, assets });
  }, NO_TOTALS);
}

/** An account's positions and open entries by its ledger and latest marks. No time enters into it. */
export function lastExposuresOf(state: AccountState): SidedValue[] {
  const world = lastKnownWorld(state, state.mandate.at);
  const orders = world.venue.orders.map((order) => ({ ...order, limitPrice: storedPriceOf(state, order) }));
  return sidedExposures({ ...world, venue: { ...world.venue, orders } }, state.mandate.rules);
}

export const shareOf = (state: AccountState, limits: GroupLimits): GroupTotals => ({
  ...totalsOfValues(lastExposuresOf(state), limits),
  equity: state.risk?.equity ?? "0",
  earned: state.earnings?.earned ?? "0",
});

export const totalsOf = (members: readonly AccountState[], limits: GroupLimits): GroupTotals =>
  members.reduce((totals, state) => addTotals(totals, shareOf(state, limits)), NO_TOTALS);
