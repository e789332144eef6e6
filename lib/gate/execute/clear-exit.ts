import { obstaclesTo } from "@/lib/core/account/exit-steps";
import { moveOrder } from "@/lib/core/account/orders";
import type { Leg, Order } from "@/lib/core/order";
import type { AccountState } from "@/lib/core/state/account-state";
import { plusSeconds } from "@/lib/core/time";
import type { VenueAnswer } from "@/lib/core/venue-read";
import type { Venue } from "@/lib/venues/common/venue";
import type { Gate } from "../gate";
import { askVenue, CLAIM_SECONDS } from "./call-venue";
import { sendOrder } from "./send-order";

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
export async function takeExitStep(gate: Gate, state: AccountState, venue: Venue, exit: Order): Promise<boolean> {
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
