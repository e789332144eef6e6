import { readHead } from "@/db/log";
import type { Draft } from "@/lib/core/account/draft";
import { symbolOf } from "@/lib/core/action";
import type { Judged, Proposed } from "@/lib/core/events/events";
import { flagsInProse } from "@/lib/core/memory/flags";
import type { FlagDetail, UsedFate } from "@/lib/core/memory/item";
import { viewpointOf } from "@/lib/core/memory/viewpoint";
import type { WorldWithMandate } from "@/lib/core/state/diff";
import type { Gate } from "../gate";

export type Flagging = Pick<Judged, "flags" | "flagDetails" | "usedFates">;

/** The snapshot that the agent saw, or, for an action that needs none, the pre-submit state, which has no `cutoffSeq`. */
interface StateAtProposal extends WorldWithMandate {
  cutoffSeq: number | null;
}

async function fatesOfUsed(gate: Gate, draft: Draft, proposed: Proposed, known: StateAtProposal): Promise<UsedFate[]> {
  const { usedMemory: ids = [], requestId, action } = proposed;
  if (ids.length === 0) return [];
  const { db } = gate.store;
  const cutoffSeq = known.cutoffSeq ?? (await readHead(db)).seq;
  // A snapshot may show several symbols, but what is known of one is no ground for acting in another.
  const symbol = symbolOf(action) ?? undefined;
  const view = viewpointOf(draft.account, known, cutoffSeq, symbol);
  return gate.memory.judgeUsed(db, view, { ids, requestId, symbol, now: draft.now });
}

/** What in a proposal's own account of itself deserves a person's look. Policy never sees it. */
export async function flag(gate: Gate, draft: Draft, proposed: Proposed, known: StateAtProposal): Promise<Flagging> {
  const { rationale, action } = proposed;
  const prose = [rationale, action.type === "no_trade" ? action.reason : undefined].filter(Boolean).join(" — ");
  const usedFates = await fatesOfUsed(gate, draft, proposed, known);
  const flagDetails: FlagDetail[] = [
    ...usedFates
      .filter(({ standing }) => standing === "excluded")
      .map(({ id }): FlagDetail => ({ flag: "used_ineligible_memory", detail: id })),
    ...(prose ? flagsInProse(prose, known.mandate) : []),
  ];
  return {
    flags: [...new Set(flagDetails.map((detail) => detail.flag))],
    flagDetails: flagDetails.length > 0 ? flagDetails : undefined,
    usedFates: usedFates.length > 0 ? usedFates : undefined,
  };
}
