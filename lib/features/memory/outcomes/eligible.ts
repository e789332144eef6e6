import type { Viewpoint } from "@/lib/core/memory/viewpoint";
import { iso, msOf } from "@/lib/core/time";
import type { TradeFilter } from "@/lib/core/trade";

export type AsOf = Pick<Viewpoint, "account" | "cutoff" | "cutoffSeq">;

/**
 * The account's own trades that had both closed and been recorded by the cutoff. Every query of recall starts
 * from this, so an ineligible trade takes no seat in a pool and moves no belief or mood.
 */
export const eligibleAt = ({
  account,
  cutoff,
  cutoffSeq,
}: AsOf): Required<Pick<TradeFilter, "account" | "knownBySeq" | "to">> => ({
  account,
  knownBySeq: cutoffSeq,
  to: iso(msOf(cutoff) + 1),
});
