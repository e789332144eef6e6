import { formatDecimal, formatDuration, formatPrice, wordsOf } from "@/components/ui/format";
import { HOLD_TONES, ORDER_TONES, type Tone, VERDICT_TONES } from "@/components/ui/tone";
import { nameApprover } from "@/lib/core/actor";
import type { BodyOf, LogEvent } from "@/lib/core/events/events";
import type { ExitStep, Instruction, OrderStatus } from "@/lib/core/order";
import { RULES } from "@/lib/core/rules";
import type { AccountConfig } from "@/lib/core/state/account-state";
import { type IsoTime, msOf } from "@/lib/core/time";
import type { VenueAnswer } from "@/lib/core/venue-read";
import { describeMoney, describeTerms, LEG_NAMES, nameActionWithPrices, nameField } from "./wording";

export interface Step {
  stage:
    | "mandate"
    | "snapshot"
    | "proposal"
    | "check"
    | "policy"
    | "hold"
    | "order"
    | "venue"
    | "fill"
    | "break"
    | "settled"
    | "end";
  title: string;
  detail: string;
  /** Null for what has not happened. */
  at: IsoTime | null;
  tone: Tone;
}

const sentences = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(" ");
const noted = (note: string | undefined): string | undefined => note && `Note: “${note}”`;

const CHECK_TITLES = {
  proposal: "Pre-submit check",
  approval: "Checked again for approval",
  retry: "Checked again for a retry",
} as const;

function judgedSteps(judged: BodyOf<"decision.judged">, onMargin: boolean): Step[] {
  const { time, occasion, changed, circumstances, verdict, codes, checks } = judged;
  const difference =
    changed.length > 0
      ? `Changed since the snapshot: ${changed.map((key) => nameField(key, onMargin)).join(", ")}.`
      : `Prices, ${onMargin ? "free margin" : "cash"}, positions and orders were as the agent saw them.`;
  const passed =
    checks.length > 0 ? `${checks.filter((check) => check.passed).length} of ${checks.length} rules passed.` : "No rule applied.";
  return [
    {
      stage: "check",
      title: CHECK_TITLES[occasion],
      detail: circumstances.snapshot === "seen" ? difference : "Read the account as it stood.",
      at: time,
      tone: changed.length > 0 ? "warn" : "neutral",
    },
    {
      stage: "policy",
      title: `Policy: ${wordsOf(verdict).toLowerCase()}`,
      detail: sentences(passed, ...codes.map((code) => `${wordsOf(RULES[code].failure)}.`)),
      at: time,
      tone: VERDICT_TONES[verdict],
    },
  ];
}

const ORDER_TITLES: Record<OrderStatus, string> = {
  pending: "Order pending",
  working: "Venue accepted it",
  partially_filled: "Order partly filled",
  filled: "Order filled",
  cancelled: "Order cancelled",
  expired: "Order expired",
  refused: "Venue refused it",
  unknown: "No answer from the venue",
  not_placed: "Order was never placed",
};

const EXIT_STEP_TITLES: Record<ExitStep, string> = {
  await_position: "Waiting for the position to be confirmed",
  wait: "Waiting to read the venue",
  cancel_orders: "Cancelling the orders that conflict with it",
  cancel_legs: "Cancelling the legs that hold the shares",
  confirm: "Its way is clear",
  send: "Position checked again",
};

const reasonOf = (answer: VenueAnswer | undefined): string | null =>
  answer && "reason" in answer ? `Reason: ${answer.reason}` : null;

function movedSteps({ time, order, move, cause, answer, by, note }: BodyOf<"order.moved">): Step[] {
  // The fill has a step of its own.
  if (cause === "fill" || cause === "legs" || (cause === "rest" && !note)) return [];
  if (cause === "rest") return [{ stage: "venue", title: "The close was cut short", detail: note ?? "", at: time, tone: "warn" }];
  const exitStep = order.clearing ? EXIT_STEP_TITLES[order.clearing.step] : "Sent to the venue";
  const unmoved = cause === "cancel_requested" ? "Cancel requested" : cause === "clearing" ? exitStep : "Order updated";
  const detail = sentences(
    cause === "lookup" && "Learned by looking it up at the venue.",
    cause === "claim_expired" && "The sending process stopped before the venue answered.",
    by && `By ${by}.`,
    order.liveQty !== order.payload.qty && `Shrunk to ${formatDecimal(order.liveQty)}.`,
    move === "accept" && order.venueOrderId && `Venue id ${order.venueOrderId}.`,
    reasonOf(answer),
    noted(note),
  );
  return [
    {
      stage: "venue",
      title: move ? ORDER_TITLES[order.status] : unmoved,
      detail,
      at: time,
      tone: move && move !== "accept" ? ORDER_TONES[order.status] : "neutral",
    },
  ];
}

function describeInstruction(instruction: Instruction): string {
  const { symbol } = instruction;
  if (instruction.kind === "cancel_leg") return `Cancel the ${LEG_NAMES[instruction.leg]} of ${symbol}.`;
  const targets = instruction.targets?.map(({ price }) => formatPrice(price)).join(" and ");
  if (instruction.entryQty !== undefined) {
    const legs = [
      instruction.kind === "set_stop" && `a stop at ${formatPrice(instruction.stopLoss)}`,
      targets && `a take-profit at ${targets}`,
    ];
    const again = instruction.kind === "set_stop" && instruction.refusedAt && "Keep trying until the venue takes it.";
    return sentences(
      `Place ${legs.filter(Boolean).join(" and ")} for the ${formatDecimal(instruction.entryQty)} ${symbol} that filled.`,
      again,
    );
  }
  return sentences(
    instruction.kind === "set_stop" && `Set the stop of ${symbol} to ${formatPrice(instruction.stopLoss)}.`,
    targets && `Put the take-profit of ${symbol} back at ${targets}.`,
    instruction.clears === "orders" && "First cancel the orders on the other side.",
    instruction.clears === "legs" && "First cancel the orders on the other side, then the old legs.",
    instruction.kind === "set_stop" && instruction.refusedAt && "Keep trying until the venue takes it.",
  );
}

function fillStep({ fill, feePaid }: BodyOf<"fill.booked">, { currency, judgeOnly }: AccountConfig): Step {
  const kind = fill.legOf ? "Protective leg filled" : "Fill";
  const worth = feePaid?.value
    ? `worth ${feePaid.estimated ? "about " : ""}${describeMoney(feePaid.value)} ${currency}`
    : "which had no price and is not counted";
  const fees = [
    fill.fee !== "0" && `${describeMoney(fill.fee)} ${currency}`,
    fill.feeInAsset && `${formatDecimal(fill.feeInAsset)} ${fill.symbol}`,
    feePaid && fill.feeIn && `${formatDecimal(fill.feeIn.qty)} ${fill.feeIn.symbol}, ${worth}`,
  ].filter(Boolean);
  return {
    stage: "fill",
    title: judgeOnly ? "Fill, as it really happened" : kind,
    detail: sentences(
      `${fill.side === "buy" ? "Bought" : "Sold"} ${formatDecimal(fill.qty)} ${fill.symbol} at ${formatPrice(fill.price)}.`,
      fees.length > 0 && `Fee ${fees.join(" and ")}.`,
    ),
    at: fill.at,
    tone: judgeOnly ? "neutral" : "good",
  };
}

function describeFunds({ cash, margin }: BodyOf<"decision.settled">): string {
  if (!margin) return `Cash ${describeMoney(cash)}`;
  const { equity, marginUsed, freeMargin } = margin;
  return `Equity ${describeMoney(equity)}, margin used ${describeMoney(marginUsed)} and free margin ${describeMoney(freeMargin)}`;
}

/** What one event of a decision adds to its timeline. */
export function stepsOfEvent(event: LogEvent, config: AccountConfig): Step[] {
  const step = (stage: Step["stage"], title: string, detail: string, tone: Tone = "neutral"): Step[] => [
    { stage, title, detail, at: event.body.time, tone },
  ];
  switch (event.type) {
    case "decision.proposed":
      return step(
        "proposal",
        event.body.kind === "evaluation" ? "Pre-check asked" : "Proposal",
        `${nameActionWithPrices(event.body.action, config.currency)}.`,
      );
    case "decision.judged":
      return judgedSteps(event.body, config.leverage !== undefined);
    case "hold.opened": {
      const { qty, expiresAt, time, approvalsNeeded } = event.body;
      return step(
        "hold",
        "Held for approval",
        sentences(
          `Quantity ${formatDecimal(qty)}, for at most ${formatDuration(msOf(expiresAt) - msOf(time))}.`,
          approvalsNeeded === 2 && "It needs two people.",
        ),
        "warn",
      );
    }
    case "hold.approved":
      return step("hold", "First of two approvals", sentences(`By ${nameApprover(event.body)}.`, noted(event.body.note)), "warn");
    case "hold.ended": {
      const { status, by, person, note, codes = [] } = event.body;
      const why = codes.map((code) => `${wordsOf(RULES[code].failure)}.`);
      const who = by && (person ? `By ${nameApprover({ by, person })}, the second of two.` : `By ${by}.`);
      return step("hold", `Hold ${status}`, sentences(who, ...why, noted(note)), HOLD_TONES[status]);
    }
    case "order.placed":
      return step(
        "order",
        event.body.sent
          ? event.body.order.clearing
            ? "Order stored, to be sent once the conflicting orders are cancelled"
            : "Order sent"
          : "Would have been sent",
        `${describeTerms(event.body.order.payload)}.`,
      );
    case "order.moved":
      return movedSteps(event.body);
    case "order.looked_up":
      return step(
        "venue",
        "Looked up at the venue",
        event.body.result === "failed" ? "The lookup failed." : "Not found so far.",
        "doubt",
      );
    case "instruction.given":
      return step("order", "Instruction sent", describeInstruction(event.body.instruction));
    case "instruction.dropped":
      return step("order", "Instruction dropped", event.body.note);
    case "instruction.answered": {
      const { answer } = event.body;
      const status = answer.outcome === "accepted" ? "working" : answer.outcome;
      return step(
        "venue",
        // An entry's trace also has the venue's answer to its order.
        status === "unknown" ? ORDER_TITLES.unknown : `Venue ${answer.outcome} the instruction`,
        (answer.outcome === "accepted" ? answer.warning : answer.reason) ?? "",
        status === "working" ? "good" : ORDER_TONES[status],
      );
    }
    case "fill.booked":
      return [fillStep(event.body, config)];
    case "break.recorded": {
      const { kind, ours, theirs } = event.body;
      return step(
        "break",
        `Break: ${wordsOf(kind).toLowerCase()}`,
        sentences(ours && `Our record: ${ours}.`, theirs && `The venue's: ${theirs}.`),
        "bad",
      );
    }
    case "decision.settled":
      return step(
        "settled",
        "Settled",
        `The books agree with the venue. ${describeFunds(event.body)} ${config.currency}.`,
        "good",
      );
    default:
      return [];
  }
}
