import type { Viewpoint } from "@/lib/core/memory/viewpoint";
import { iso, msOf } from "@/lib/core/time";
import type { TradeFilter } from "@/lib/core/trade";

export type RecallCutoff = Pick<Viewpoint, "account" | "cutoff" | "cutoffSeq">;

/**
 * The account's own trades that had both closed and been recorded by the cutoff. Every query of recall starts
 * from this, so an ineligible trade is never a candidate and affects no belief or mood.
 */
export function eligibleAt(asOf: RecallCutoff): Required<Pick<TradeFilter, "account" | "knownBySeq" | "to">> {
  return { account: asOf.account, knownBySeq: asOf.cutoffSeq, to: iso(msOf(asOf.cutoff) + 1) };
}
