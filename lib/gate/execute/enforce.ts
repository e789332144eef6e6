import { obstaclesTo } from "@/lib/core/account/exit-steps";
import { moveOrder, noteVenueOrder, openOrdersOf } from "@/lib/core/account/orders";
import { noteInstructionAnswer, noteStopPlaced, ordersBlocking } from "@/lib/core/account/restore-legs";
import { noteLegCancelled, symbolsWithOversizedLegs } from "@/lib/core/account/separate-legs";
import { CLAIM_SECONDS, type Instruction, type Leg, type Order } from "@/lib/core/order";
import type { AccountState } from "@/lib/core/state/account-state";
import { haltOf, isFullHalt, isLatched } from "@/lib/core/state/stops-on-entries";
import { type IsoTime, plusSeconds, secondsBetween } from "@/lib/core/time";
import type { VenueAnswer } from "@/lib/core/venue-read";
import type { Venue } from "@/lib/venues/common/venue";
import type { Gate } from "../gate";
import { askVenue, sendOrder, sendTermsFor } from "./call-venue";

const cancelById = (venue: Venue, { venueOrderId = "", symbol }: Pick<Leg, "venueOrderId" | "symbol">): Promise<VenueAnswer> =>
  askVenue((signal) => venue.cancel({ clientOrderId: "", venueOrderId, symbol }, signal));

function cancelLeg(venue: Venue, { venueOrderId, parentClientOrderId, symbol, kind }: Leg): Promise<VenueAnswer> {
  if (venueOrderId) return cancelById(venue, { venueOrderId, symbol });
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
  if (step === "wait" || step === "await_position") return false;
  const { outside, legs } = obstaclesTo(state, exit, venue.traits);
  // The answers settle nothing: only a read shows that an order is gone.
  const answers = await Promise.all(
    step === "cancel_legs" ? legs.map((leg) => cancelLeg(venue, leg)) : outside.map((it) => cancelById(venue, it)),
  );
  return answers.length > 0;
}

/** An order in doubt is left until a lookup finds it: a cancel that overtook it would cancel nothing. */
function ordersToCancel(state: AccountState, venue: Venue, now: IsoTime): Order[] {
  const entriesMustEnd = isFullHalt(haltOf(state)?.level) || isLatched(state, now);
  const inTheWay = [
    ...openOrdersOf(state).flatMap((exit) =>
      exit.clearing?.step === "cancel_orders" ? obstaclesTo(state, exit, venue.traits).ours : [],
    ),
    ...Object.values(state.instructions).flatMap((instruction) => ordersBlocking(state, instruction).ours),
  ];
  return openOrdersOf(state)
    .filter(({ status }) => status === "working" || status === "partially_filled")
    .filter((order) => order.cancelWanted || inTheWay.includes(order) || (entriesMustEnd && order.role === "entry"));
}

/** A new stop would take hold of the shares that an exit is about to sell, or may have sold. So it waits for that exit's answer. */
function instructionsToSend(state: AccountState, venue: Venue): [string, Instruction][] {
  const leaving = openOrdersOf(state)
    .filter(({ role, status }) => !venue.traits.reduceOnly && role === "exit" && (status === "pending" || status === "unknown"))
    .map(({ payload }) => payload.symbol);
  return Object.entries(state.instructions).filter(
    ([, each]) => (each.kind === "cancel_leg" && !each.keepsStop) || !leaving.includes(each.symbol),
  );
}

async function cancelOrder(
  gate: Gate,
  account: string,
  venue: Venue,
  { decisionId, payload, venueOrderId }: Order,
): Promise<boolean> {
  const answer = await askVenue((signal) =>
    venue.cancel({ clientOrderId: payload.clientOrderId, venueOrderId, symbol: payload.symbol }, signal),
  );
  if (answer.outcome !== "accepted") return false;
  await gate.transact(account, (draft) => {
    const order = draft.state.orders[decisionId];
    if (order && answer.order) noteVenueOrder(draft, order, answer.order, { cause: "cancel", answer });
  });
  return true;
}

const RETRY_SECONDS = { least: 5, most: 60 };

/** The pause grows with the time since the first refusal. It is kept in memory, since a try that changes nothing logs nothing. */
function claimRetry(gate: Gate, account: string, symbol: string, refusedAt: IsoTime): boolean {
  const [key, now] = [`${account} ${symbol}`, gate.now()];
  const triedAt = gate.stopRetries.get(key) ?? refusedAt;
  const pause = Math.min(RETRY_SECONDS.most, Math.max(RETRY_SECONDS.least, secondsBetween(refusedAt, triedAt)));
  const waited = secondsBetween(triedAt, now);
  // A wait below zero means that the clock went back.
  if (waited >= 0 && waited < pause) return false;
  gate.stopRetries.set(key, now);
  return true;
}

async function sendInstruction(
  gate: Gate,
  state: AccountState,
  venue: Venue,
  decisionId: string,
  instruction: Instruction,
): Promise<boolean> {
  const account = state.config.id;
  const { ours, outside } = ordersBlocking(state, instruction);
  if (ours.length + outside.length > 0) {
    await Promise.all(outside.map((order) => cancelById(venue, order)));
    return outside.length > 0;
  }
  const refusedAt = instruction.kind === "set_stop" ? instruction.refusedAt : undefined;
  if (refusedAt && !claimRetry(gate, account, instruction.symbol, refusedAt)) return false;

  const answer = await askVenue((signal) => venue.instruct(instruction, signal, sendTermsFor(state, instruction.symbol)));
  if (answer.outcome === "unknown") return answer.readNext ?? false;
  if (!refusedAt) gate.stopRetries.delete(`${account} ${instruction.symbol}`);
  return gate.transact(account, (draft) => {
    noteInstructionAnswer(draft, decisionId, instruction, answer);
    if (answer.outcome === "accepted" && instruction.kind === "set_stop" && !venue.traits.reduceOnly)
      noteStopPlaced(draft, instruction);
    if (answer.outcome === "accepted" && instruction.kind === "cancel_leg") noteLegCancelled(draft, instruction);
    return answer.outcome === "accepted" || draft.events.length > 0;
  });
}

/** Where legs neither end nor shrink with their position. */
async function trimLegs(state: AccountState, venue: Venue): Promise<boolean> {
  const { fitLegs } = venue;
  if (!fitLegs) return false;
  const cancels = await Promise.all((state.strayLegs ?? []).map((leg) => cancelById(venue, leg)));
  const fits = symbolsWithOversizedLegs(state).map((symbol) =>
    askVenue((signal) => fitLegs(symbol, signal, sendTermsFor(state, symbol))),
  );
  return [...cancels, ...(await Promise.all(fits))].some(({ outcome }) => outcome === "accepted");
}

/**
 * Asks the venue for whatever the stored state calls for: cancels, changes to protective legs, and the steps of exits.
 * It works from the state alone, so a crash loses none of it. Returns whether the venue did anything.
 */
export async function enforce(gate: Gate, account: string, loaded?: AccountState): Promise<boolean> {
  const state = loaded ?? (await gate.load(account));
  const venue = await gate.venues(state.config);
  if (!venue) return false;
  // First, so that an entry's new legs are not counted against old ones.
  const trimmed = venue.fitLegs !== undefined && (await trimLegs(state, venue));
  const acted = await Promise.all([
    ...ordersToCancel(state, venue, gate.now()).map((order) => cancelOrder(gate, account, venue, order)),
    ...instructionsToSend(state, venue).map(([id, instruction]) => sendInstruction(gate, state, venue, id, instruction)),
    ...openOrdersOf(state).flatMap((order) => (order.clearing ? [takeExitStep(gate, state, venue, order)] : [])),
  ]);
  return trimmed || acted.includes(true);
}
