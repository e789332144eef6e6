import { type DecisionRecord, loadDecisionRecord } from "@/db/decision-record";
import type { Action } from "@/lib/core/action";
import type { Decision } from "@/lib/core/messages/decisions";
import type { MissingReading } from "@/lib/core/state/as-shown";
import type { Verdict } from "@/lib/core/verdict";
import { proposeAsShown } from "@/lib/gate/decide/propose-as-shown";
import type { Session } from "./session";

const DECISION_OF = {
  allowed: "ALLOW",
  resized: "ALLOW",
  no_trade: "ALLOW",
  held: "ESCALATE",
  rejected: "DENY",
  abstained: "DENY",
} as const satisfies Record<Verdict, string>;

export type Answer = Partial<Decision> & {
  decision: (typeof DECISION_OF)[Verdict];
  /** Null while it is not known whether the broker has it. */
  order_placed: boolean | null;
  dry_run: boolean;
  denied_rules: string[];
  message: string;
  intent_id?: string;
  /** The broker's id, for get_order_by_id and cancel_order_by_id. */
  order_id?: string | null;
  terms_fingerprint?: string;
  call_first?: string[];
  /** Why the broker did not take what the gate allowed. */
  broker_reason?: string;
  prior_outcomes?: Decision["priorOutcomes"];
};

function toolShowing({ kind, symbol }: MissingReading): string {
  if (kind === "quote") return symbol?.includes("/") ? "get_crypto_latest_quote" : "get_stock_latest_quote";
  return kind === "account" ? "get_account_info" : "get_all_positions";
}

function askForReadings(missing: MissingReading[], dryRun: boolean): Answer {
  const calls = missing.map((reading) => {
    const { symbol, ageSeconds, limitSeconds } = reading;
    const age = ageSeconds === null ? "not read yet" : `read ${ageSeconds} s ago; the limit is ${limitSeconds} s`;
    return `${toolShowing(reading)}${symbol ? ` for ${symbol}` : ""} (${age})`;
  });
  return {
    decision: "DENY",
    order_placed: false,
    dry_run: dryRun,
    denied_rules: [missing.some(({ ageSeconds }) => ageSeconds === null) ? "snapshot_unknown" : "snapshot_expired"],
    call_first: missing.map(toolShowing),
    message: `Nothing was sent. Call ${calls.join(", ")}, then decide again.`,
  };
}

function wasPlaced({ order }: Decision): boolean | null {
  if (order?.status === "pending" || order?.status === "unknown") return null;
  return order !== null && order.status !== "refused" && order.status !== "not_placed";
}

function brokerReason({ order, instruction, events }: DecisionRecord): string | undefined {
  const answers = events.flatMap((event) => (event.type === "order.moved" ? [event.body.answer] : []));
  const answer = order?.status === "refused" ? answers.findLast((each) => each?.outcome === "refused") : instruction;
  return typeof answer === "object" && answer?.outcome === "refused" ? answer.reason : undefined;
}

export interface Details {
  client_order_id?: string | null;
  rationale?: string | null;
}

/** Takes an action through the gate, with the replies that the agent was shown as its snapshot. */
export async function act(session: Session, action: Action, details: Details, dryRun = false): Promise<Answer> {
  const { gate, actor, account } = session;
  const outcome = await proposeAsShown(gate, actor, {
    account,
    action,
    requestId: details.client_order_id ?? undefined,
    rationale: details.rationale ?? undefined,
    evaluate: dryRun,
  });
  if ("missing" in outcome) {
    const answer = askForReadings(outcome.missing, dryRun);
    await session.noteRefusal(answer.denied_rules.join(), answer.message);
    return answer;
  }
  return answerOf(session, outcome, dryRun);
}

/** Words a decision for an agent that was written for Alpaca's tools. */
export async function answerOf({ gate }: Session, outcome: Decision, dryRun = false): Promise<Answer> {
  const decision = DECISION_OF[outcome.verdict];
  const record = await loadDecisionRecord(gate.store.db, outcome.id);
  const reason = record && brokerReason(record);
  const { priorOutcomes = [], ...reply } = outcome;
  return {
    decision,
    order_placed: wasPlaced(outcome),
    dry_run: dryRun,
    denied_rules: decision === "DENY" ? outcome.codes : [],
    intent_id: outcome.id,
    ...(record?.order && { order_id: record.order.venueOrderId }),
    ...(reason && { broker_reason: reason }),
    ...(outcome.hold && { terms_fingerprint: outcome.hold.fingerprint }),
    ...(decision === "ALLOW" && { prior_outcomes: priorOutcomes }),
    ...reply,
  };
}
