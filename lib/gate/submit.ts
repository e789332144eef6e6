import { noteSubmitAnswer } from "@/lib/core/account/orders";
import type { Order } from "@/lib/core/order";
import { plusSeconds } from "@/lib/core/time";
import type { VenueAnswer } from "@/lib/core/venue-read";
import { askVenue, SEND_DEADLINE_MS } from "./call-venue";
import type { Errand } from "./commit-verdict";
import { enforce } from "./enforce";
import type { Gate } from "./gate";
import { observe } from "./observe";

async function send(gate: Gate, account: string, order: Order): Promise<VenueAnswer> {
  const venue = gate.venues((await gate.load(account)).config);
  if (!venue) return { outcome: "unknown", reason: "This process cannot reach the venue." };
  // Once the claim is over, another process may decide that the order was never placed. So no send may outlast it.
  if (order.doubtAt !== null && plusSeconds(gate.now(), SEND_DEADLINE_MS / 1000) > order.doubtAt) {
    return { outcome: "unknown", reason: "Storing the order took so long that it was not sent." };
  }
  return askVenue((signal) => venue.submit(order.payload, signal));
}

async function submit(gate: Gate, account: string, claimed: Order): Promise<void> {
  const answer = await send(gate, account, claimed);
  await gate.transact(account, (draft) => {
    // A read may have found the order, and even settled it, before its sender heard back.
    const order = draft.state.orders[claimed.decisionId];
    if (order?.ordinal === claimed.ordinal) noteSubmitAnswer(draft, order, answer);
  });
  if (answer.outcome !== "unknown") await observe(gate, account);
}

async function enforceNow(gate: Gate, account: string): Promise<void> {
  await enforce(gate, account);
  await observe(gate, account);
}

/** The verdict is already durable, so a failure here is not the caller's error: recovery finishes the job. */
export async function runErrand(gate: Gate, account: string, errand: Errand): Promise<void> {
  if (errand !== null) await gate.followUp(errand === "enforce" ? enforceNow(gate, account) : submit(gate, account, errand));
}
