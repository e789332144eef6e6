import { loadPolicyInput } from "@/db/decision-record";
import { Draft } from "@/lib/core/account/draft";
import { signOf } from "@/lib/core/action";
import { type Actor, authorize } from "@/lib/core/actor";
import { type DecimalText, dec, text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { RULES } from "@/lib/core/rules";
import type { OrderTerms } from "@/lib/core/rules/types";
import { changedBetween } from "@/lib/core/state/diff";
import type { IsoTime } from "@/lib/core/time";
import { quantitiesOf } from "@/lib/core/world/figures";
import type { World } from "@/lib/core/world/world";
import type { Gate } from "../gate";
import { judgeForApproval, requireWaiting, temporaryFailuresIn } from "./approve";
import { readPreSubmit } from "./judge-proposal";
import { findDecision } from "./read-decision";

/** Null where the venue did not say. `price` is the side of the quote that the order would take. */
export type Standing = Record<"price" | "position" | "cash", DecimalText | null>;

export interface ApprovalPreview {
  at: IsoTime;
  /** Approving sends the order if it `passes`, ends the hold if it `fails`, and leaves it waiting if it is `unchecked`. */
  outlook: "passes" | "fails" | "unchecked";
  reasons: string[];
  proposed: Standing;
  current: Standing;
  positionAfter: DecimalText | null;
  /** The fields of the state that differ from when it was held. */
  changed: string[];
}

function standingIn(world: World, { symbol, side }: OrderTerms): Standing {
  const { readable, cash } = world.portfolio;
  return {
    price: world.market.quotes[symbol]?.[side === "buy" ? "ask" : "bid"] ?? null,
    position: readable ? (quantitiesOf(world)[symbol] ?? "0") : null,
    cash: readable ? cash : null,
  };
}

/** What an approval would do now, by the same ruling as a real one. It reads the venue, and stores no decision. */
export async function previewApproval(gate: Gate, actor: Actor, decisionId: string): Promise<ApprovalPreview> {
  authorize(actor, "read");
  const record = await findDecision(gate, actor, decisionId);
  const { account, proposed, hold } = record;
  const terms = record.judged.plan?.terms;
  if (!hold || !terms) throw refusal("not_held", "This order is not waiting for approval.");
  requireWaiting(await gate.load(account), decisionId, hold.fingerprint, gate.now());

  const read = await readPreSubmit(gate, account, proposed.action, record.judged.snapshotId);
  const judged = await judgeForApproval(gate, new Draft(account, await gate.load(account), gate.now()), record, read);
  const before = await loadPolicyInput(gate.store.db, proposed, record.judged);
  const after = await loadPolicyInput(gate.store.db, proposed, judged);
  const failures = temporaryFailuresIn(judged);
  const outlook = failures.length > 0 ? "unchecked" : judged.plan ? "passes" : "fails";
  const current = standingIn(after.now, terms);
  return {
    at: gate.now(),
    outlook,
    reasons: { passes: [], fails: judged.codes, unchecked: failures }[outlook].map((code) => RULES[code].failure),
    proposed: standingIn(before.now, terms),
    current,
    positionAfter: current.position && text(dec(terms.qty).times(signOf(terms.side)).plus(current.position)),
    changed: changedBetween({ world: before.now, mandate: before.mandate }, { world: after.now, mandate: after.mandate }),
  };
}
