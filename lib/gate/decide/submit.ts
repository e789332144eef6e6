import type { Order } from "@/lib/core/order";
import { sendOrder } from "../execute/call-venue";
import { enforce } from "../execute/enforce";
import type { Gate } from "../gate";
import { observe } from "../reconcile/observe";
import type { VenueWork } from "./commit-verdict";

/** A cancel takes a moment to become final. After these waits the background pass takes over. */
const CLEARING_WAITS_MS = [250, 750];

async function submit(gate: Gate, account: string, claimed: Order): Promise<void> {
  if (await sendOrder(gate, account, claimed)) await observe(gate, account);
}

async function enforceNow(gate: Gate, account: string): Promise<void> {
  await enforce(gate, account);
  await observe(gate, account);
}

async function clearAndSubmit(gate: Gate, account: string, { decisionId }: Order): Promise<void> {
  await enforceNow(gate, account);
  for (const waitMs of CLEARING_WAITS_MS) {
    const step = (await gate.load(account)).orders[decisionId]?.clearing?.step;
    if (step === undefined || step === "await_position") return;
    await gate.sleep(waitMs);
    await observe(gate, account);
  }
}

/** The verdict is already durable, so a failure here is not the caller's error: recovery finishes the job. */
export async function doVenueWork(gate: Gate, account: string, work: VenueWork): Promise<void> {
  if (work === null) return;
  if (work === "enforce") await gate.followUp(enforceNow(gate, account));
  else await gate.followUp((work.clearing ? clearAndSubmit : submit)(gate, account, work));
}
