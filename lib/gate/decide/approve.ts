import type { DecisionRecord } from "@/db/decision-record";
import type { Draft } from "@/lib/core/account/draft";
import { type Actor, authorize } from "@/lib/core/actor";
import { isRefusal, refusal } from "@/lib/core/errors";
import type { Judged } from "@/lib/core/events/events";
import type { Approval, Decision } from "@/lib/core/messages/decisions";
import { failedCodes } from "@/lib/core/policy/checks";
import { isTemporary } from "@/lib/core/policy/health";
import { type ReasonCode, RULES } from "@/lib/core/rules";
import type { AccountState } from "@/lib/core/state/account-state";
import type { IsoTime } from "@/lib/core/time";
import type { Gate } from "../gate";
import { commitVerdict } from "./commit-verdict";
import { judgeProposal, type PreSubmitRead, readPreSubmit } from "./judge-proposal";
import { findDecision, presentDecision } from "./read-decision";
import { doVenueWork } from "./submit";

export function requireWaiting(state: AccountState, decisionId: string, fingerprint: string, now: IsoTime): void {
  const hold = state.holds[decisionId];
  if (!hold)
    throw refusal("not_held", "This order is not waiting for approval: it was never held, or has already been answered.");
  if (hold.expiresAt <= now) throw refusal("not_held", `This hold expired at ${hold.expiresAt}.`);
  if (hold.fingerprint !== fingerprint)
    throw refusal("terms_mismatch", "fingerprint: it does not match the terms that are held.");
}

export function judgeForApproval(
  gate: Gate,
  draft: Draft,
  { proposed, judged, hold }: DecisionRecord,
  read: PreSubmitRead,
): Promise<Judged> {
  return judgeProposal(gate, draft, proposed, read, {
    occasion: "approval",
    earlier: judged,
    byOperator: judged.circumstances.byOperator,
    approvedQty: hold?.qty,
    resizedFor: judged.codes.filter((code) => code !== "approval_required"),
  });
}

export const temporaryFailuresIn = (judged: Judged): ReasonCode[] => failedCodes(judged.checks).filter(isTemporary);

async function approve(gate: Gate, actor: Actor, record: DecisionRecord, { fingerprint, note }: Approval): Promise<void> {
  const { account, proposed } = record;
  const { decisionId } = proposed;
  requireWaiting(await gate.load(account), decisionId, fingerprint, gate.now());
  if (record.hold?.fingerprint !== fingerprint)
    throw refusal("terms_mismatch", "fingerprint: the terms being held have just changed.");
  const read = await readPreSubmit(gate, account, proposed.action, record.judged.snapshotId);

  const work = await gate.transact(account, async (draft) => {
    requireWaiting(draft.state, decisionId, fingerprint, draft.now);
    const judged = await judgeForApproval(gate, draft, record, read);
    const failures = temporaryFailuresIn(judged).map((code) => RULES[code].failure);
    if (failures.length > 0)
      throw refusal("state_unavailable", `It cannot be checked now: ${failures.join(", and ")}. It is still waiting.`);
    draft.emit("hold.ended", { decisionId, status: judged.plan ? "approved" : "void", by: actor.name, note });
    return commitVerdict(draft, proposed, judged);
  });
  await doVenueWork(gate, account, work);
}

function decline(
  gate: Gate,
  actor: Actor,
  { account, proposed: { decisionId } }: DecisionRecord,
  { fingerprint, note }: Approval,
): Promise<void> {
  return gate.transact(account, (draft) => {
    requireWaiting(draft.state, decisionId, fingerprint, draft.now);
    draft.emit("hold.ended", { decisionId, status: "declined", by: actor.name, note, codes: ["approval_declined"] });
  });
}

/** Tells whoever came second who came first. */
function alreadyAnswered({ hold, events }: DecisionRecord): Error | null {
  const ended = events.findLast((event) => event.type === "hold.ended")?.body;
  if (!ended?.by || hold?.status === "waiting") return null;
  const how = ended.status === "void" ? "ended" : ended.status;
  return refusal(
    "not_held",
    `This hold has already been answered: ${ended.by} ${how} it at ${ended.time}. Your answer changed nothing.`,
  );
}

/** Approves or declines exactly the terms that the fingerprint names, once. An approval is judged again on fresh state. */
export async function answerHold(gate: Gate, actor: Actor, decisionId: string, approval: Approval): Promise<Decision> {
  authorize(actor, "operate");
  try {
    await (approval.approve ? approve : decline)(gate, actor, await findDecision(gate, actor, decisionId), approval);
  } catch (error) {
    if (!isRefusal(error, "not_held")) throw error;
    throw alreadyAnswered(await findDecision(gate, actor, decisionId)) ?? error;
  }
  return presentDecision(gate, await findDecision(gate, actor, decisionId));
}
