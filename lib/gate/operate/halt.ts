import { setTimeout } from "node:timers/promises";
import { buildWorld } from "@/lib/core/account/build-world";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { equityIsKnown, equityOf } from "@/lib/core/world/figures";
import type { HaltLevel } from "@/lib/core/world/world";
import { withdrawUncollected } from "../accounts/feed-venue";
import { doVenueWork } from "../decide/submit";
import type { Gate } from "../gate";
import { observe } from "../reconcile/observe";
import { obstacleToResuming } from "./pause-after-restore";

export interface HaltScope {
  /** Every account within the actor's reach, if left out. */
  account?: string;
  note?: string;
}

/** How long a caller waits for the cancels that follow a full halt. They go on without it. */
const CANCEL_WAIT_MS = 500;

async function accountsIn(gate: Gate, actor: Actor, account: string | undefined): Promise<string[]> {
  authorize(actor, "operate", account);
  return account === undefined ? (await gate.store.accountIds()).filter((id) => reaches(actor, id)) : [account];
}

/** Stops entries. It is stored before any venue is called, so a slow broker never delays it. */
export async function halt(
  gate: Gate,
  actor: Actor,
  { account, level, note }: HaltScope & { level: HaltLevel },
): Promise<{ accounts: string[] }> {
  const accounts = await accountsIn(gate, actor, account);
  const haltOne = (id: string): Promise<void> =>
    gate.transact(id, (draft) => {
      // Pausing everything must not loosen an account that is already fully halted.
      const stricter = account === undefined && draft.state.halt?.level === "full";
      if (!stricter && draft.state.halt?.level !== level) draft.emit("halt.set", { level, by: actor.name, note });
      if (level !== "full") return;
      for (const decisionId of Object.keys(draft.state.holds)) {
        draft.emit("hold.ended", { decisionId, status: "void", by: actor.name, codes: ["halted"] });
      }
    });
  await Promise.all(accounts.map(haltOne));
  await Promise.all(accounts.map((id) => gate.followUp(withdrawUncollected(gate, id))));

  if (level === "full") {
    const cancelled = Promise.all(accounts.map((id) => doVenueWork(gate, id, "enforce")));
    await Promise.race([cancelled, setTimeout(CANCEL_WAIT_MS, undefined, { ref: false })]);
  }
  return { accounts };
}

async function resumeOne(gate: Gate, actor: Actor, account: string, note: string | undefined): Promise<void> {
  const { observation, events } = await observe(gate, account);
  if (events.some((event) => event.type === "break.recorded" && event.body.kind === "liquidation")) {
    throw refusal("state_unavailable", `The venue has just forced a trade in ${account}. Look at it, then resume again.`);
  }
  await gate.transact(account, (draft) => {
    const { state } = draft;
    if (!state.halt && !state.drawdownLatched) return;
    const obstacle = state.haltedUntilReconciled && obstacleToResuming(state, observation.read, draft.now);
    if (obstacle) {
      throw refusal("state_unavailable", `${account} was restored from a backup and stays halted for now: ${obstacle}.`);
    }
    const world = buildWorld(state, observation, draft.now, []);
    const equity = equityIsKnown(world) ? text(equityOf(world, state.mandate.rules)) : (state.risk?.equity ?? null);
    draft.emit("halt.lifted", { by: actor.name, peakEquity: state.drawdownLatched ? equity : null, note });
  });
}

/** Lifts a halt and a drawdown latch, which then counts from the equity that is left. The daily loss latch stays. */
export async function resume(gate: Gate, actor: Actor, { account, note }: HaltScope): Promise<{ accounts: string[] }> {
  const accounts = await accountsIn(gate, actor, account);
  const resuming = accounts.map((id) => resumeOne(gate, actor, id, note));
  // One account's refusal is given only once the others have had their turn.
  await Promise.allSettled(resuming);
  await Promise.all(resuming);
  return { accounts };
}
