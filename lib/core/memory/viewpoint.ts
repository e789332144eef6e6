import { hashOf } from "../hash";
import type { Mandate } from "../rules";
import type { IsoTime } from "../time";
import { isReconciled, quantitiesOf } from "../world/figures";
import { cutoffOf, type World } from "../world/world";

/** Everything that an item can depend on, as one account had it at one moment. */
export interface Viewpoint {
  account: string;
  venue: string;
  mandateVersion: number;
  /** From `portfolioKeyOf`. */
  portfolio: string | null;
  /** The symbols in question. */
  symbols: readonly string[];
  cutoff: IsoTime;
  /** The last event known. */
  cutoffSeq: number;
  /** Whether the mandate keeps out what other accounts' agents stored. */
  excludesForeign: boolean;
  /** The request that claims are judged for. */
  parentRequest?: string;
}

/** Equal for equal cash and positions. Null while they are not known, and then it matches nothing. */
export const portfolioKeyOf = (world: World): string | null =>
  isReconciled(world) ? hashOf({ cash: world.portfolio.cash, positions: quantitiesOf(world) }) : null;

/** A mandate that was saved without the key allows it. */
export const excludesForeign = (mandate: Mandate): boolean => mandate.foreignMemory === "exclude";

export function viewpointOf(
  account: string,
  { world, mandate }: { world: World; mandate: Mandate },
  cutoffSeq: number,
  symbol?: string,
): Viewpoint {
  return {
    account,
    venue: world.venue.name,
    mandateVersion: world.mandate.version,
    portfolio: portfolioKeyOf(world),
    symbols: symbol === undefined ? Object.keys(world.market.quotes) : [symbol],
    cutoff: cutoffOf(world),
    cutoffSeq,
    excludesForeign: excludesForeign(mandate),
  };
}

/** A claim comes after its snapshot, so its times are judged as of now. */
export const forClaims = (view: Viewpoint, parentRequest: string, now: IsoTime): Viewpoint => ({
  ...view,
  parentRequest,
  cutoff: now,
  cutoffSeq: Number.MAX_SAFE_INTEGER,
});
