import { signOf } from "../action";
import { type Decimal, dec, floorToStep, min, SMALLEST_STEP, text } from "../decimal";
import type { Order } from "../order";
import { qtyIn } from "../state/ledger";
import type { Observation } from "./build-world";
import type { Draft } from "./draft";
import { moveOrder, openOrdersOf } from "./orders";

// A close of a position that only the venue's view shows. If that view is merely behind, the close would open the other way.

function advance(draft: Draft, order: Order, { read, traits }: Observation): void {
  const { symbol, side } = order.payload;
  const closable = (qty = "0"): Decimal =>
    floorToStep(dec(qty).times(-signOf(side)), read.instruments[symbol]?.step ?? SMALLEST_STEP);
  const held = closable(qtyIn(draft.state.ledger, symbol));
  const isGone = held.lte(0) && read.portfolio !== null && closable(read.portfolio.positions[symbol]).lte(0);
  if (order.cancelWanted || isGone) {
    const note = isGone ? "The position was gone before it was sent." : "It was cancelled before it was sent.";
    moveOrder(draft, order, "cancel", { clearing: undefined }, { cause: "clearing", note });
  } else if (held.gt(0)) {
    const qty = text(min(held, dec(order.liveQty)));
    const clearing = { step: traits.reduceOnly ? "send" : "confirm", since: draft.now, legsAsked: false } as const;
    moveOrder(draft, { ...order, payload: { ...order.payload, qty } }, null, { liveQty: qty, clearing }, { cause: "clearing" });
  }
}

/** Each waits until its position is in the ledger, by a fill or by adoption, or has left the view. */
export function advanceAwaitedCloses(draft: Draft, observation: Observation): void {
  for (const order of openOrdersOf(draft.state))
    if (order.clearing?.step === "await_position") advance(draft, order, observation);
}
