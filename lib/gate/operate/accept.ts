import type { PortfolioDifference } from "@/lib/core/account/reconcile";
import { trustedView } from "@/lib/core/account/view-lag";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Gate } from "../gate";
import { readAndEnforce } from "../reconcile/observe";

/**
 * Takes the venue's figure for a difference that no fill explains, without waiting out the grace period.
 * With `shown`, it takes that figure or none.
 */
export async function acceptVenueFigures(
  gate: Gate,
  actor: Actor,
  account: string,
  shown?: PortfolioDifference,
): Promise<{ adopted: string[] }> {
  authorize(actor, "operate", account);
  const { observation, events } = await readAndEnforce(gate, account, [], { by: actor.name, shown });
  const adopted = events.flatMap((event) =>
    event.type === "portfolio.adopted" && event.body.by !== null ? Object.keys(event.body.positions) : [],
  );
  if (adopted.length > 0) return { adopted };

  const state = await gate.load(account);
  if (!trustedView(state, observation.read, gate.now())) {
    throw refusal("state_unavailable", "The venue's portfolio is unreadable or stale, so there is no figure to accept.");
  }
  if (shown)
    throw refusal(
      "request_conflict",
      "The figures have changed since they were shown, so nothing was accepted. Look at them again.",
    );
  if (state.agreement.status !== "reconciled") {
    throw refusal("state_unavailable", "The venue's portfolio is behind its own fills. It should catch up by itself.");
  }
  return { adopted };
}
