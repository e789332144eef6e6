import { hashOf } from "@/lib/core/hash";
import type { Instruction, OrderPayload } from "@/lib/core/order";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { VenueAnswer } from "@/lib/core/venue-read";
import type { OrderRef } from "../common/venue";
import type { FeedChange } from "./change";
import { type FeedOrder, hasEnded, lookUp, mayQueueAgain, REPORT_SECONDS } from "./order";
import type { Collection } from "./protocol";

/** Long enough for the gate, which asks again at every read, to have taken the answer. */
const KEEP_INSTRUCTION_SECONDS = 600;

export async function queueOrder(change: FeedChange, payload: OrderPayload): Promise<VenueAnswer> {
  const [earlier] = await change.orders([payload.clientOrderId]);
  if (earlier && !mayQueueAgain(earlier, change.now)) {
    return { outcome: "unknown", reason: "The client order id has been used before." };
  }
  change.put({
    payload,
    ordinal: change.version,
    queuedAt: change.now,
    collectedAt: null,
    status: "waiting",
    venueOrderId: null,
    qty: payload.qty,
    filledQty: "0",
    cancelWanted: false,
  });
  return { outcome: "accepted" };
}

export async function queueCancel(change: FeedChange, { clientOrderId }: OrderRef): Promise<VenueAnswer> {
  const [order] = await change.orders([clientOrderId]);
  if (!order) return { outcome: "refused", reason: "The feed has no such order." };
  if (order.status === "waiting") order.status = "cancelled";
  else if (!hasEnded(order)) order.cancelWanted = true;
  const found = lookUp(order, change.now);
  return found === "not_found" ? { outcome: "accepted" } : { outcome: "accepted", order: found };
}

export function queueInstruction({ board, now }: FeedChange, instruction: Instruction): VenueAnswer {
  if (instruction.kind === "set_targets") return { outcome: "refused", reason: "The gate never takes a feed's target off." };
  const id = hashOf(instruction).slice(0, 24);
  const known = board.instructions.find((queued) => queued.id === id);
  if (!known) {
    const kept = board.instructions.filter(
      ({ askedAt, answer }) => !answer || now < plusSeconds(askedAt, KEEP_INSTRUCTION_SECONDS),
    );
    board.instructions = [...kept, { id, instruction, askedAt: now, answer: null }];
  }
  return known?.answer ?? { outcome: "unknown", reason: "The feed has not answered yet." };
}

/** The gate's open orders by client order id, each with whether it may still be sent, given when it was queued. */
export type SendableOrders = ReadonlyMap<string, (queuedAt: IsoTime) => boolean>;

/** Returns the orders that still wait. An order that the gate no longer counts as open reserves nothing, so it must not go out. */
export async function withdrawUnsendable(change: FeedChange, sendable: SendableOrders): Promise<FeedOrder[]> {
  const waiting = await change.waitingOrders();
  for (const order of waiting) if (!sendable.get(order.payload.clientOrderId)?.(order.queuedAt)) order.status = "cancelled";
  return waiting.filter(({ status }) => status === "waiting");
}

const refOf = ({ payload, venueOrderId }: FeedOrder): OrderRef => ({ clientOrderId: payload.clientOrderId, venueOrderId });

export async function handOut(change: FeedChange, sendable: SendableOrders): Promise<Collection> {
  const earlier = (await change.orders([...sendable.keys()])).filter(({ collectedAt }) => collectedAt !== null);
  const fresh = await withdrawUnsendable(change, sendable);
  for (const order of fresh) {
    order.status = "collected";
    order.collectedAt = change.now;
  }
  const placeBy = plusSeconds(change.now, REPORT_SECONDS);
  return {
    orders: fresh.map(({ payload }) => ({ ...payload, placeBy })),
    cancels: earlier.filter((order) => order.cancelWanted && !hasEnded(order)).map(refOf),
    instructions: change.board.instructions
      .filter(({ answer }) => !answer)
      .map(({ id, instruction }) => ({ id, ...instruction })),
    lookups: earlier.map(refOf),
  };
}
