import { loadPolicyInput } from "@/db/decision-record";
import { Draft } from "@/lib/core/account/draft";
import { signOf } from "@/lib/core/action";
import { type Actor, authorize } from "@/lib/core/actor";
import { type DecimalText, dec, text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { type Mandate, RULES } from "@/lib/core/rules";
import type { OrderTerms, PolicyInput } from "@/lib/core/rules/types";
import { changedBetween } from "@/lib/core/state/diff";
import type { IsoTime } from "@/lib/core/time";
import { quantitiesOf, unpricedIn } from "@/lib/core/world/figures";
import { afterEntry, type MarginSummary, marginSummaryOf } from "@/lib/core/world/margin";
import { valuationPrice } from "@/lib/core/world/quotes";
import type { World } from "@/lib/core/world/world";
import type { Gate } from "../gate";
import { approvalsNeededNow, judgeForApproval, requireWaiting, temporaryFailuresIn } from "./approve";
import { readPreSubmit } from "./judge-proposal";
import { findDecision } from "./read-decision";

/** Null where the venue did not say. `price` is the side of the quote that the order would take. */
export type PreviewFigures = Record<"price" | "position" | "cash", DecimalText | null> & { margin?: PreviewMargin };

/** On a margin account whose portfolio was read. `liquidationPrice` is that of the order's symbol. */
export type PreviewMargin = Omit<MarginSummary, "liquidationPrices"> & { liquidationPrice: DecimalText | null };

export interface ApprovalPreview {
  at: IsoTime;
  /** Approving sends the order if it `passes`, ends the hold if it `fails`, and leaves it waiting if it is `unchecked`. */
  outlook: "passes" | "fails" | "unchecked";
  reasons: string[];
  /** With 2, the outlook is that of the second approval. The first sends nothing. */
  approvalsNeeded: 1 | 2;
  proposed: PreviewFigures;
  current: PreviewFigures;
  positionAfter: DecimalText | null;
  /** If the order filled now, and the open entries with it. */
  marginAfter?: PreviewMargin;
  /** On a margin account, the positions that have no usable quote now. */
  unpriced: string[];
  /** The fields of the state that differ from when it was held. */
  changed: string[];
}

function previewMargin(world: World, mandate: Mandate, symbol: string): PreviewMargin | undefined {
  const summary = marginSummaryOf(world, mandate);
  if (!summary) return undefined;
  const { liquidationPrices, ...figures } = summary;
  return { ...figures, liquidationPrice: liquidationPrices[symbol] ?? null };
}

function marginIfFilled({ now, mandate }: PolicyInput, { symbol, side, qty, limitPrice }: OrderTerms): PreviewMargin | undefined {
  const price = valuationPrice(side, limitPrice, now.market.quotes[symbol]);
  return price ? previewMargin(afterEntry(now, mandate, { symbol, side, qty: dec(qty), price }), mandate, symbol) : undefined;
}

function figuresIn({ now: world, mandate }: PolicyInput, { symbol, side }: OrderTerms): PreviewFigures {
  const { readable, cash } = world.portfolio;
  return {
    price: world.market.quotes[symbol]?.[side === "buy" ? "ask" : "bid"] ?? null,
    position: readable ? (quantitiesOf(world)[symbol] ?? "0") : null,
    cash: readable ? cash : null,
    margin: previewMargin(world, mandate, symbol),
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
  const draft = new Draft(account, await gate.load(account), gate.now());
  const judged = await judgeForApproval(gate, draft, record, read);
  const before = await loadPolicyInput(gate.store.db, proposed, record.judged);
  const after = await loadPolicyInput(gate.store.db, proposed, judged);
  const failures = temporaryFailuresIn(judged);
  const outlook = failures.length > 0 ? "unchecked" : judged.plan ? "passes" : "fails";
  const current = figuresIn(after, terms);
  return {
    at: gate.now(),
    outlook,
    reasons: { passes: [], fails: judged.codes, unchecked: failures }[outlook].map((code) => RULES[code].failure),
    approvalsNeeded: approvalsNeededNow(draft, record, judged, read),
    proposed: figuresIn(before, terms),
    current,
    positionAfter: current.position && text(dec(terms.qty).times(signOf(terms.side)).plus(current.position)),
    marginAfter: marginIfFilled(after, terms),
    unpriced: current.margin ? unpricedIn(after.now, after.mandate) : [],
    changed: changedBetween({ world: before.now, mandate: before.mandate }, { world: after.now, mandate: after.mandate }),
  };
}
