import { type DecisionRecord, loadDecisionRecord } from "@/db/decision-record";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Decision } from "@/lib/core/messages/decisions";
import type { RecalledTrade } from "@/lib/core/messages/outcomes";
import { adviceFor } from "@/lib/core/policy/wording";
import type { Gate } from "../gate";

const SHADOW_ADVICE = "This account runs in shadow: the gate sent nothing and blocked nothing.";
const TARGET_NOTE = "The take-profit was cancelled to free the shares, and is not put back on what is left.";
const REST_ADVICE =
  "The exchange cut the order short, and the gate is closing the rest. Do not send it again. Take a new snapshot before the next decision.";
const QUOTA_NOTE = "This key is past its daily quota, so the exit was taken without its model text.";

/** For an entry that passed: the losses like it that were known when it was judged. */
async function priorOutcomesOf(gate: Gate, record: DecisionRecord): Promise<RecalledTrade[]> {
  const { account, verdict, judged, proposed, events } = record;
  const judging = events.findLast(({ type }) => type === "decision.judged");
  if (!judging || judged.plan?.role !== "entry" || (verdict !== "allowed" && verdict !== "resized")) return [];
  const { terms, price } = judged.plan;
  try {
    return await gate.memory.priorLosses(
      gate.store.db,
      { account, cutoff: judged.time, cutoffSeq: judging.seq },
      {
        symbol: terms.symbol,
        direction: terms.side === "buy" ? "long" : "short",
        strategy: proposed.strategy,
        price: price === null ? undefined : Number(price),
      },
    );
  } catch (error) {
    // The order may be at the venue by now, and its agent must still be told so.
    gate.onError(error);
    return [];
  }
}

/** True only of stored exits that did not keep their target's price. */
function lostTarget({ order, proposed: { action } }: DecisionRecord): boolean {
  const closedAll = action.type === "close" && action.qty === undefined && order?.status === "filled";
  return order?.tookTarget === true && !closedAll;
}

/** A decision of an account out of reach looks the same as one that does not exist. */
export async function findDecision(gate: Gate, actor: Actor, id: string): Promise<DecisionRecord> {
  const record = await loadDecisionRecord(gate.store.db, id);
  if (!record || !reaches(actor, record.account)) throw refusal("not_found", "There is no such decision.");
  return record;
}

export function presentDecision(gate: Gate, record: DecisionRecord, replayed = false): Decision {
  const { proposed, judged, verdict, codes, summary, hold, order, settled } = record;
  const restRequestId = order?.rest?.status === "dropped" ? undefined : order?.rest?.requestId;
  const ownAdvice = restRequestId ? REST_ADVICE : adviceFor(verdict, codes, order?.status ?? null, hold);
  const advice = proposed.evidence === "shadow" ? SHADOW_ADVICE : ownAdvice;
  return {
    id: proposed.decisionId,
    url: `${gate.publicUrl()}/decisions/${proposed.decisionId}`,
    account: record.account,
    kind: proposed.kind,
    evidence: proposed.evidence,
    at: proposed.time,
    agent: proposed.agent,
    strategy: proposed.strategy ?? null,
    requestId: proposed.requestId,
    snapshotId: judged.snapshotId,
    action: proposed.action,
    verdict,
    codes,
    checks: judged.checks,
    notJudged: judged.circumstances.notJudged,
    summary,
    message: [summary, ...(lostTarget(record) ? [TARGET_NOTE] : []), ...(proposed.overQuota ? [QUOTA_NOTE] : []), advice].join(
      " ",
    ),
    changed: judged.changed,
    ...(judged.onTick && { onTick: judged.onTick }),
    flags: judged.flags,
    replayed,
    ...(proposed.overQuota && { overQuota: true }),
    order: order && {
      qty: order.payload.qty,
      filledQty: order.filledQty,
      fee: order.fee,
      status: order.status,
      ...(restRequestId && { restRequestId }),
    },
    hold,
    settled,
  };
}

/** The decision, with the past losses that its agent should have in mind. */
export async function presentToAgent(gate: Gate, record: DecisionRecord, replayed = false): Promise<Decision> {
  const priorOutcomes = await priorOutcomesOf(gate, record);
  return { ...presentDecision(gate, record, replayed), ...(priorOutcomes.length > 0 && { priorOutcomes }) };
}

export async function readDecision(gate: Gate, actor: Actor, id: string): Promise<Decision> {
  authorize(actor, "read");
  return presentToAgent(gate, await findDecision(gate, actor, id));
}
