import { loadSnapshotRecord } from "@/db/decision-record";
import { loadPastFacts } from "@/db/past-facts";
import { buildWorld, type Observation } from "@/lib/core/account/build-world";
import type { Draft } from "@/lib/core/account/draft";
import { symbolOf } from "@/lib/core/action";
import type { Judged, Proposed } from "@/lib/core/events/events";
import { patchBetween } from "@/lib/core/json-patch";
import { judge } from "@/lib/core/policy/judge";
import { summarise } from "@/lib/core/policy/wording";
import { distinctSorted } from "@/lib/core/records";
import { type Circumstances, POLICY_VERSION, type PolicyInput } from "@/lib/core/rules/types";
import { changedBetween } from "@/lib/core/state/diff";
import type { Gate } from "../gate";
import { observe } from "../reconcile/observe";
import { type Flagging, flag } from "./flag";
import { buildWorldInGroups } from "./group-room";

/** What is fetched before the account's turn: the snapshot that was named, and a fresh read of the same symbols. */
export interface PreSubmitRead extends Pick<PolicyInput, "snapshot" | "seen"> {
  snapshotId: string | null;
  /** The last event that the snapshot seen knew of. */
  cutoffSeq: number | null;
  observation: Observation;
  asked: string[];
  also: string[];
}

export async function readPreSubmit(
  gate: Gate,
  account: string,
  action: Proposed["action"],
  snapshotId: string | null,
): Promise<PreSubmitRead> {
  const state = await gate.load(account);
  const record = snapshotId === null ? null : await loadSnapshotRecord(gate.store.db, snapshotId);
  const snapshot = snapshotId === null ? "none" : !record ? "unknown" : record.account === account ? "seen" : "foreign";
  const seen = record && snapshot === "seen" ? { world: record.world, mandate: record.mandate } : null;
  const asked = seen?.world.market.asked ?? distinctSorted(state.mandate.rules.symbols);
  const symbol = symbolOf(action);
  const also = [...(symbol === null ? [] : [symbol]), ...Object.keys(seen?.world.market.quotes ?? {})];
  if (action.type === "order" || action.type === "close") (await gate.venues(state.config))?.recheck?.(action.symbol);
  const { observation } = await observe(gate, account, [...asked, ...also]);
  const cutoffSeq = record && seen ? record.taken.cutoffSeq : null;
  return { snapshotId, cutoffSeq, snapshot, seen, observation, asked, also };
}

export interface JudgeContext
  extends Pick<Judged, "occasion">,
    Pick<Circumstances, "byOperator" | "approvedQty" | "resizedFor" | "approvedTerms"> {
  /** Flags describe the proposal as it was made, so a later judging keeps those of the one before. */
  earlier?: Flagging;
}

/** Runs policy on the pre-submit state, and gives the verdict with everything needed to recompute it. Stores nothing. */
export async function judgeProposal(
  gate: Gate,
  draft: Draft,
  proposed: Proposed,
  read: PreSubmitRead,
  { occasion, earlier, ...context }: JudgeContext,
): Promise<Judged> {
  const { state, account } = draft;
  const { action, decisionId } = proposed;
  const { seen, snapshot, snapshotId } = read;
  const mandate = state.mandate.rules;
  const { world, claim } = await buildWorldInGroups(gate, draft, () =>
    buildWorld(draft.state, read.observation, draft.now, read.asked, read.also),
  );
  const past = await loadPastFacts(gate.store.db, { account, mandate, world, decisionId }, action);
  const circumstances: Circumstances = { ...context, snapshot, notJudged: state.config.notJudged, past };

  const input: PolicyInput = { ...circumstances, policyVersion: POLICY_VERSION, action, mandate, seen, now: world };
  const judgement = judge(input);
  const { plan, verdict } = judgement;
  if (plan?.role === "entry" && verdict !== "held" && proposed.kind === "proposal") claim(plan);
  const changed = seen ? changedBetween(seen, { world, mandate }) : [];
  const known = { ...(seen ?? { world, mandate }), cutoffSeq: read.cutoffSeq };
  const { flags, flagDetails, usedFates } = earlier ?? (await flag(gate, draft, proposed, known));
  return {
    ...judgement,
    decisionId,
    occasion,
    policyVersion: POLICY_VERSION,
    snapshotId,
    mandateVersion: state.mandate.version,
    circumstances,
    preSubmit: patchBetween(seen?.world ?? {}, world),
    changed,
    flags,
    ...(flagDetails && { flagDetails }),
    ...(usedFates && { usedFates }),
    summary: summarise(input, judgement, { changed, hypothetical: proposed.kind === "evaluation" || state.config.judgeOnly }),
  };
}
