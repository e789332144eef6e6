import { sum } from "../decimal";
import { type Order, unfilled } from "../order";
import type { Observation } from "./build-world";
import type { Draft } from "./draft";
import { closableQty } from "./exit-steps";
import { moveOrder, openOrdersOf } from "./orders";

// What a venue with reduce-only orders and independent legs does by itself, done for one that has neither.

const isResting = ({ status, cancelWanted }: Order): boolean =>
  !cancelWanted && (status === "working" || status === "partially_filled");

function wantCancel(draft: Draft, order: Order, note: string): void {
  moveOrder(draft, order, null, { cancelWanted: true }, { cause: "cancel_requested", note });
}

/** Legs share their entry's time in force, so the venue was told `gtc` to keep the stop overnight. */
export function endDayEntries(draft: Draft, { read }: Observation): void {
  for (const order of openOrdersOf(draft.state).filter(isResting)) {
    if (order.endsBy && (read.market?.open === false || order.endsBy <= draft.now)) wantCancel(draft, order, "Its day is over.");
  }
}

/** Cancels, newest first, the exits that would now take the position past zero. Call it only on a reconciled portfolio. */
export function trimExits(draft: Draft): void {
  const kept: Order[] = [];
  for (const order of openOrdersOf(draft.state).filter((each) => each.payload.reduceOnly && isResting(each))) {
    const { symbol, side } = order.payload;
    const ahead = kept.filter(({ payload }) => payload.symbol === symbol && payload.side === side);
    if (sum([...ahead, order].map(unfilled)).lte(closableQty(draft.state, order.payload))) kept.push(order);
    else wantCancel(draft, order, "It is larger than what is left of the position.");
  }
}
