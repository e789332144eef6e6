import { obstaclesTo } from "@/lib/core/account/exit-steps";
import { noteStopLost } from "@/lib/core/account/holdings";
import { moveOrder, noteVenueOrder, openOrdersOf } from "@/lib/core/account/orders";
import type { Instruction, Leg, Order } from "@/lib/core/order";
import { type AccountState, latchesOf } from "@/lib/core/state/account-state";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { VenueAnswer } from "@/lib/core/venue-read";
import type { Venue } from "@/lib/venues/common/venue";
import type { Gate } from "../gate";
import { askVenue, CLAIM_SECONDS, sendOrder } from "./call-venue";

const cancelById = (venue: Venue, venueOrderId: string): Promise<VenueAnswer> =>
  askVenue((signal) => venue.cancel({ clientOrderId: "", venueOrderId }, signal));

function cancelLeg(venue: Venue, { venueOrderId, parentClientOrderId, symbol, kind }: Leg): Promise<VenueAnswer> {
  if (venueOrderId) return cancelById(venue, venueOrderId);
  const instruction = { kind: "cancel_leg", clientOrderId: parentClientOrderId ?? "", symbol, leg: kind } as const;
  return askVenue((signal) => venue.instruct(instruction, signal));
}

/** Of the processes that see an exit ready, the one whose claim commits sends it. */
async function claimAndSend(gate: Gate, account: string, { decisionId }: Order): Promise<boolean> {
  const claimed = await gate.transact(account, (draft) => {
    const order = draft.state.orders[decisionId];
    if (order?.clearing?.step !== "send" || order.cancelWanted) return undefined;
    moveOrder(draft, order, null, { clearing: undefined, doubtAt: plusSeconds(draft.now, CLAIM_SECONDS) }, { cause: "clearing" });
    return draft.state.orders[decisionId];
  });
  return claimed !== undefined && sendOrder(gate, account, claimed);
}

/** Does what an unsent exit's stored step calls for. Returns whether there is something new to read. */
async function takeExitStep(gate: Gate, state: AccountState, venue: Venue, exit: Order): Promise<boolean> {
  const step = exit.clearing?.step;
  if (step === "send") return claimAndSend(gate, state.config.id, exit);
  if (step === "confirm") return true;
  if (step === "wait") return false;
  const { outside, legs } = obstaclesTo(state, exit);
  // The answers settle nothing: only a read shows that an order is gone.
  const answers = await Promise.all(
    step === "cancel_legs" ? legs.map((leg) => cancelLeg(venue, leg)) : outside.map((it) => cancelById(venue, it.venueOrderId)),
  );
  return answers.length > 0;
}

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
