import { dec, SMALLEST_STEP, sum } from "../decimal";
import { isOpen, type Order, stopsAmong, unfilled } from "../order";
import { plusSeconds } from "../time";
import type { Observation } from "./build-world";
import type { Draft } from "./draft";
import { closableQty, STOP_GAP_SECONDS, standingLegs, tightestStop } from "./exit-steps";
import { moveOrder, openOrdersOf, ordersOf } from "./orders";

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

/** An exit took the stop off, or an entry that ended part-filled took its legs with it. */
function stopOwedBy({ restore, role, status, filledQty, payload }: Order, linkedLegs: boolean): string | undefined {
  const cutShort = linkedLegs && role === "entry" && status !== "filled" && dec(filledQty).gt(0);
  return cutShort ? payload.stopLoss : restore?.stopLoss;
}

/** Gives a stop back to what each ended order left. Call it on a reconciled portfolio, just before those orders settle. */
export function restoreStops(draft: Draft, { read, traits }: Observation): void {
  for (const order of ordersOf(draft.state).filter(({ status }) => !isOpen(status))) {
    const { state } = draft;
    const { decisionId, role, payload } = order;
    const { symbol, clientOrderId } = payload;
    const side = role === "exit" ? payload.side : payload.side === "buy" ? "sell" : "buy";
    const owed = stopOwedBy(order, traits.linkedLegs);
    const alreadyAsked = Object.values(state.instructions).some((each) => each.kind === "set_stop" && each.symbol === symbol);
    if (owed === undefined || alreadyAsked) continue;

    const stops = stopsAmong(standingLegs(state, symbol));
    const uncovered = closableQty(state, { symbol, side }).minus(sum(stops.map(({ qty }) => qty)));
    if (uncovered.lt(read.instruments[symbol]?.step ?? SMALLEST_STEP)) continue;
    const stopLoss = tightestStop(side, [owed, ...stops.map(({ price }) => price)]) ?? owed;
    const dueAt = plusSeconds(draft.now, STOP_GAP_SECONDS);
    draft.emit("instruction.given", { decisionId, instruction: { kind: "set_stop", clientOrderId, symbol, stopLoss, dueAt } });
  }
}
