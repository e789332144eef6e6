import { obstaclesTo } from "@/lib/core/account/exit-steps";
import { noteStopLost } from "@/lib/core/account/holdings";
import { noteVenueOrder, openOrdersOf } from "@/lib/core/account/orders";
import type { Instruction, Order } from "@/lib/core/order";
import type { AccountState } from "@/lib/core/state/account-state";
import { latchesOf } from "@/lib/core/state/latches";
import type { IsoTime } from "@/lib/core/time";
import type { Venue } from "@/lib/venues/common/venue";
import type { Gate } from "../gate";
import { askVenue } from "./call-venue";
import { takeExitStep } from "./clear-exit";

/** An order in doubt is left until a lookup finds it: a cancel that overtook it would cancel nothing. */
function ordersToCancel(state: AccountState, now: IsoTime): Order[] {
  const latches = latchesOf(state, now);
  const entriesMustEnd = state.halt?.level === "full" || latches.dailyLoss || latches.drawdown;
  const inTheWay = openOrdersOf(state).flatMap((exit) =>
    exit.clearing?.step === "cancel_orders" ? obstaclesTo(state, exit).ours : [],
  );
  return openOrdersOf(state)
    .filter(({ status }) => status === "working" || status === "partially_filled")
    .filter((order) => order.cancelWanted || inTheWay.includes(order) || (entriesMustEnd && order.role === "entry"));
}

/** A new stop would take hold of the shares that an exit is about to sell, or may have sold. So it waits for that exit's answer. */
function instructionsToSend(state: AccountState, venue: Venue): [string, Instruction][] {
  const leaving = openOrdersOf(state)
    .filter(({ role, status }) => !venue.traits.reduceOnly && role === "exit" && (status === "pending" || status === "unknown"))
    .map(({ payload }) => payload.symbol);
  return Object.entries(state.instructions).filter(([, { kind, symbol }]) => kind !== "set_stop" || !leaving.includes(symbol));
}

async function cancelOrder(
  gate: Gate,
  account: string,
  venue: Venue,
  { decisionId, payload, venueOrderId }: Order,
): Promise<boolean> {
  const answer = await askVenue((signal) => venue.cancel({ clientOrderId: payload.clientOrderId, venueOrderId }, signal));
  if (answer.outcome !== "accepted") return false;
  await gate.transact(account, (draft) => {
    const order = draft.state.orders[decisionId];
    if (order && answer.order) noteVenueOrder(draft, order, answer.order, { cause: "cancel", answer });
  });
  return true;
}

async function sendInstruction(
  gate: Gate,
  account: string,
  venue: Venue,
  decisionId: string,
  instruction: Instruction,
): Promise<boolean> {
  const answer = await askVenue((signal) => venue.instruct(instruction, signal));
  if (answer.outcome === "unknown") return false;
  await gate.transact(account, (draft) => {
    if (!draft.state.instructions[decisionId]) return;
    const restoring = instruction.kind === "set_stop" && instruction.dueAt !== undefined;
    draft.emit("instruction.answered", { decisionId, answer, ...(restoring && { restoring }) });
    if (restoring && answer.outcome === "refused") noteStopLost(draft, decisionId, instruction.symbol);
  });
  return true;
}

/**
 * Asks the venue for whatever the stored state calls for: cancels, changes to protective legs, and the steps of exits.
 * It works from the state alone, so a crash loses none of it. Returns whether the venue did anything.
 */
export async function enforce(gate: Gate, account: string): Promise<boolean> {
  const state = await gate.load(account);
  const venue = await gate.venues(state.config);
  if (!venue) return false;
  const acted = await Promise.all([
    ...ordersToCancel(state, gate.now()).map((order) => cancelOrder(gate, account, venue, order)),
    ...instructionsToSend(state, venue).map(([id, instruction]) => sendInstruction(gate, account, venue, id, instruction)),
    ...openOrdersOf(state).flatMap((order) => (order.clearing ? [takeExitStep(gate, state, venue, order)] : [])),
  ]);
  return acted.includes(true);
}
