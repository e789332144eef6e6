import type { DecisionRecord } from "@/db/decision-record";
import type { Draft } from "@/lib/core/account/draft";
import { expireHolds } from "@/lib/core/account/record-read";
import { type Actor, authorize } from "@/lib/core/actor";
import { text } from "@/lib/core/decimal";
import { isRefusal, refusal } from "@/lib/core/errors";
import type { Judged } from "@/lib/core/events/events";
import { applyPatch } from "@/lib/core/json-patch";
import type { Approval, Decision } from "@/lib/core/messages/decisions";
import { failedCodes } from "@/lib/core/policy/checks";
import { isTemporary } from "@/lib/core/policy/health";
import { recordOf } from "@/lib/core/records";
import { type ReasonCode, RULES } from "@/lib/core/rules";
import { approvalsNeededFor } from "@/lib/core/rules/approval";
import { type AccountState, hasExpired } from "@/lib/core/state/account-state";
import type { IsoTime } from "@/lib/core/time";
import { valuationPrice } from "@/lib/core/world/quotes";
import { PRICE_FIELDS, type PriceField } from "@/lib/core/world/ticks";
import type { World } from "@/lib/core/world/world";
import type { Gate } from "../gate";
import { commitVerdict } from "./commit-verdict";
import { judgeProposal, type PreSubmitRead, readPreSubmit } from "./judge-proposal";
import { personBehind } from "./person";
import { findDecision, presentDecision } from "./read-decision";
import { doVenueWork } from "./submit";

export function requireWaiting(state: AccountState, decisionId: string, fingerprint: string, now: IsoTime): void {
  const hold = state.holds[decisionId];
  if (!hold)
    throw refusal("not_held", "This order is not waiting for approval: it was never held, or has already been answered.");
  if (hold.expiresAt <= now) throw refusal("not_held", `This hold expired at ${hold.expiresAt}.`);
  if (hasExpired(hold, now)) throw refusal("not_held", "This hold has expired, because the clock was set back after it began.");
  if (hold.fingerprint !== fingerprint)
    throw refusal("terms_mismatch", "fingerprint: it does not match the terms that are held.");
}

export function judgeForApproval(
  gate: Gate,
  draft: Draft,
  { proposed, judged, hold }: DecisionRecord,
  read: PreSubmitRead,
): Promise<Judged> {
  const asked = proposed.action.type === "order" ? proposed.action : undefined;
  const prices = recordOf(PRICE_FIELDS, (field) => asked?.[field as PriceField]);
  const multiplier = judged.plan?.multiplier;
  return judgeProposal(gate, draft, proposed, read, {
    occasion: "approval",
    earlier: judged,
    byOperator: judged.circumstances.byOperator,
    approvedQty: hold?.qty,
    approvedTerms: { ...prices, ...judged.onTick, ...(multiplier && { multiplier }) },
    resizedFor: judged.codes.filter((code) => code !== "approval_required"),
  });
}

export const temporaryFailuresIn = (judged: Judged): ReasonCode[] => failedCodes(judged.checks).filter(isTemporary);

/** How many people the held order needs on the state just judged. One that fails there has no plan, so the held terms are priced. */
export function approvalsNeededNow({ state }: Draft, held: DecisionRecord, judged: Judged, { seen }: PreSubmitRead): 1 | 2 {
  const inputs = { mandate: state.mandate.rules, past: judged.circumstances.past };
  if (judged.plan) return approvalsNeededFor(judged.plan, inputs);
  const { plan } = held.judged;
  if (!plan) return 1;
  const { symbol, side, limitPrice } = plan.terms;
  const price = valuationPrice(side, limitPrice, applyPatch<World>(seen?.world ?? {}, judged.preSubmit).market.quotes[symbol]);
  return approvalsNeededFor({ ...plan, price: price ? text(price) : plan.price }, inputs);
}

function refuseRepeat({ holds }: AccountState, decisionId: string, { name }: Actor, person: string | null): void {
  if (person === null || holds[decisionId]?.approvedBy !== person) return;
  const who = name.toLowerCase() === person ? "You have" : `This key counts as ${person}, who made it, and who has`;
  throw refusal("already_approved", `${who} already approved this order. It waits for a second person.`);
}

function notAPerson({ name, keyId }: Actor): Error {
  const who = keyId === undefined ? `the ${name}` : `the key ${name}, which no user made,`;
  return refusal(
    "forbidden",
    `This order needs two different people, and ${who} counts as neither. Approve it in the console, or with a key that was made there. It is still waiting, and you may decline it.`,
  );
}

async function approve(gate: Gate, actor: Actor, record: DecisionRecord, { fingerprint, note }: Approval): Promise<void> {
  const { account, proposed } = record;
  const { decisionId } = proposed;
  const state = await gate.load(account);
  requireWaiting(state, decisionId, fingerprint, gate.now());
  if (record.hold?.fingerprint !== fingerprint)
    throw refusal("terms_mismatch", "fingerprint: the terms being held have just changed.");
  const person = await personBehind(gate.store.db, actor);
  refuseRepeat(state, decisionId, actor, person);
  const read = await readPreSubmit(gate, account, proposed.action, record.judged.snapshotId);

  const work = await gate.transact(account, async (draft) => {
    requireWaiting(draft.state, decisionId, fingerprint, draft.now);
    refuseRepeat(draft.state, decisionId, actor, person);
    const judged = await judgeForApproval(gate, draft, record, read);
    const second = draft.state.holds[decisionId]?.approvedBy === undefined ? null : person;
    if (second === null && approvalsNeededNow(draft, record, judged, read) === 2) {
      if (person === null) throw notAPerson(actor);
      // It sends nothing, so it need not pass now: the second approval is the one that is checked.
      draft.emit("hold.approved", { decisionId, by: actor.name, person, note });
      return null;
    }
    const failures = temporaryFailuresIn(judged).map((code) => RULES[code].failure);
    if (failures.length > 0)
      throw refusal("state_unavailable", `It cannot be checked now: ${failures.join(", and ")}. It is still waiting.`);
    const status = judged.plan ? "approved" : "void";
    draft.emit("hold.ended", { decisionId, status, by: actor.name, ...(second !== null && { person: second }), note });
    return commitVerdict(draft, proposed, judged, read.observation, second === null ? 1 : 2);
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
    const record = await findDecision(gate, actor, decisionId);
    // Unless its end is stored, a hold that the clock went back on would wait again once the clock had caught up.
    if (record.hold?.status === "waiting") await gate.transact(record.account, expireHolds);
    throw alreadyAnswered(record) ?? error;
  }
  return presentDecision(gate, await findDecision(gate, actor, decisionId));
}
