import { eq, sql } from "drizzle-orm";
import { type DecisionRecord, loadDecisionRecord } from "@/db/decision-record";
import { prepared } from "@/db/filters";
import { unrecordedOrders } from "@/db/schema";
import type { Draft } from "@/lib/core/account/draft";
import { symbolOf } from "@/lib/core/action";
import { type Actor, authorize, can } from "@/lib/core/actor";
import { decisionIdFor, evaluationIdFor } from "@/lib/core/decision-id";
import { messageOf, refusal } from "@/lib/core/errors";
import type { Judged, ModelRecord, Proposed } from "@/lib/core/events/events";
import type { PackedContent } from "@/lib/core/hash";
import { sameJson } from "@/lib/core/json-patch";
import type { Decision, Proposal } from "@/lib/core/messages/decisions";
import type { Gate } from "../gate";
import { type Overage, overageOf } from "../quota";
import { refuseUnknownSymbol } from "../reconcile/observe";
import { closeOut } from "./close-out";
import { closeRests } from "./close-rests";
import { commitVerdict, type VenueWork } from "./commit-verdict";
import { isExitLike } from "./exit-like";
import { judgeProposal, type PreSubmitRead, readPreSubmit } from "./judge-proposal";
import { findDecision, presentToAgent } from "./read-decision";
import { doVenueWork } from "./submit";

/** The parts of a proposal's `model` that a door has taken out of it, to hash and compress them off the gate's thread. */
export type PackedModel = { [Part in Exclude<keyof ModelRecord, "name">]?: PackedContent };
type Submission = Proposal & { packedModel?: PackedModel };

function keepModel(draft: Draft, { name, ...parts }: NonNullable<Proposal["model"]>, packed: PackedModel = {}): ModelRecord {
  const keep = (part: keyof typeof parts): string | undefined => {
    if (packed[part]) return draft.keepPacked(packed[part]);
    try {
      return parts[part] === undefined ? undefined : draft.keep(parts[part]);
    } catch (error) {
      throw refusal("invalid_input", `model.${part}: it cannot be stored as JSON (${messageOf(error)}).`);
    }
  };
  return { name, prompt: keep("prompt"), response: keep("response"), reasoning: keep("reasoning"), params: keep("params") };
}

const unrecordedOrder = prepared((db) =>
  db.orm
    .select()
    .from(unrecordedOrders)
    .where(eq(unrecordedOrders.decisionId, sql.placeholder("decisionId"))),
);

/** Its fills are already booked as outside trades, so an order placed for it now could never end. */
async function refuseUnrecorded(gate: Gate, decisionId: string, requestId: string): Promise<void> {
  if (!(await unrecordedOrder(gate.store.db).get({ decisionId }))) return;
  throw refusal(
    "request_conflict",
    `requestId: the venue has already filled an order for "${requestId}", which this record lacks, as after a restore. Take a snapshot to see the position.`,
  );
}

const RATIONALE_KEPT_OVER_QUOTA = 200;

function withoutModelText({ model, rationale }: Proposal): Partial<Proposed> {
  const opening =
    rationale && [...rationale.slice(0, 2 * RATIONALE_KEPT_OVER_QUOTA)].slice(0, RATIONALE_KEPT_OVER_QUOTA).join("");
  return { rationale: opening === rationale ? rationale : `${opening}…`, model: model && { name: model.name }, overQuota: true };
}

/** Past a key's quota only an exit is stored: always if it passed, and out of the reserve if it did not. */
function requireExit({ refusal, reserveRefusal }: Overage, draft: Draft, { kind, action }: Proposed, judged: Judged): void {
  const isExit = judged.plan ? judged.plan.role === "exit" : isExitLike(draft.state, action);
  if (kind === "evaluation" || !isExit) throw refusal;
  if (!reserveRefusal || judged.verdict === "allowed" || judged.verdict === "resized") return;
  throw Object.assign(reserveRefusal, { message: `${judged.summary} This was not recorded. ${reserveRefusal.message}` });
}

async function judgeFirstTime(
  gate: Gate,
  draft: Draft,
  actor: Actor,
  proposal: Submission,
  read: PreSubmitRead,
  identity: Pick<Proposed, "decisionId" | "kind">,
): Promise<VenueWork> {
  const { requestId, action, rationale, strategy, usedMemory, model } = proposal;
  await refuseUnrecorded(gate, identity.decisionId, requestId);
  const symbol = symbolOf(action);
  if (symbol !== null) refuseUnknownSymbol(draft.state, read.observation, symbol, "action.symbol");
  const overage = await overageOf(gate, actor);
  const proposed: Proposed = {
    ...identity,
    requestId,
    agent: actor.name,
    evidence: draft.state.config.evidence,
    action,
    strategy,
    ...(overage
      ? withoutModelText(proposal)
      : { rationale, usedMemory, model: model && keepModel(draft, model, proposal.packedModel) }),
  };
  const judged = await judgeProposal(gate, draft, proposed, read, {
    occasion: "proposal",
    byOperator: can(actor, "operate"),
  });
  if (overage) requireExit(overage, draft, proposed, judged);
  draft.countAgainst(actor);
  draft.emit("decision.proposed", proposed);
  return commitVerdict(draft, proposed, judged, read.observation);
}

async function findEarlier(gate: Gate, decisionId: string, { action, requestId }: Proposal): Promise<DecisionRecord | null> {
  const earlier = await loadDecisionRecord(gate.store.db, decisionId);
  if (earlier && !sameJson(earlier.proposed.action, action)) {
    throw refusal(
      "request_conflict",
      `requestId: "${requestId}" was already used for another action. Use a new id for a new action.`,
    );
  }
  return earlier;
}

/** Only an order that is known never to have arrived is judged afresh, and not while or after a person has the say. */
export const isFinal = ({ order, hold }: DecisionRecord): boolean =>
  order?.status !== "not_placed" || ["waiting", "declined", "withdrawn"].includes(hold?.status ?? "");

async function judgeAndSend(gate: Gate, actor: Actor, proposal: Submission): Promise<Decision> {
  const { account } = proposal;
  authorize(actor, "propose", account);
  const decisionId = decisionIdFor(account, proposal.requestId);
  const answered = await findEarlier(gate, decisionId, proposal);
  if (answered && isFinal(answered)) return presentToAgent(gate, answered, true);

  const read = await readPreSubmit(gate, account, proposal.action, proposal.snapshotId ?? null);
  const work = await gate.transact(account, async (draft): Promise<VenueWork | "repeat"> => {
    // The lookup that counts: the account's version guards it, which the one above lacks.
    const earlier = await findEarlier(gate, decisionId, proposal);
    if (!earlier) return judgeFirstTime(gate, draft, actor, proposal, read, { decisionId, kind: "proposal" });
    if (isFinal(earlier)) return "repeat";
    const judged = await judgeProposal(gate, draft, earlier.proposed, read, {
      occasion: "retry",
      earlier: earlier.judged,
      byOperator: can(actor, "operate"),
    });
    const overage = await overageOf(gate, actor);
    if (overage) requireExit(overage, draft, earlier.proposed, judged);
    draft.countAgainst(actor);
    return commitVerdict(draft, earlier.proposed, judged, read.observation);
  });

  if (work !== "repeat") await doVenueWork(gate, account, work);
  return presentToAgent(gate, await findDecision(gate, actor, decisionId), work === "repeat");
}

/** Makes the gate's own closes: those of a flatten or `onLoss`, and the rest of each that an exchange cut short. */
export async function finishCloses(gate: Gate, account: string): Promise<void> {
  await closeOut(gate, account);
  await closeRests(gate, account, judgeAndSend);
}

/** The one path: judge an action on the world as it is now, store the verdict, and send what passed at most once. */
export async function propose(gate: Gate, actor: Actor, proposal: Submission): Promise<Decision> {
  const decision = await judgeAndSend(gate, actor, proposal);
  if (decision.order?.restRequestId) await gate.followUp(closeRests(gate, proposal.account, judgeAndSend));
  return decision;
}

/** Judges and records a pre-check. It reserves nothing, makes no hold and leaves its request id free. */
export async function evaluate(gate: Gate, actor: Actor, proposal: Submission): Promise<Decision> {
  const { account } = proposal;
  authorize(actor, "propose", account);
  const read = await readPreSubmit(gate, account, proposal.action, proposal.snapshotId ?? null);
  const id = await gate.transact(account, async (draft) => {
    const decisionId = evaluationIdFor(account, proposal.requestId, draft.state.version);
    await judgeFirstTime(gate, draft, actor, proposal, read, { decisionId, kind: "evaluation" });
    return decisionId;
  });
  return presentToAgent(gate, await findDecision(gate, actor, id));
}
