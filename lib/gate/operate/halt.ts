import { setTimeout } from "node:timers/promises";
import { buildWorld } from "@/lib/core/account/build-world";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { endHaltedHolds } from "@/lib/core/groups/standing";
import { isClosingOnOwnLoss } from "@/lib/core/state/closing";
import { isFullHalt, isStricter } from "@/lib/core/state/stops-on-entries";
import { equityIsKnown, equityOf } from "@/lib/core/world/figures";
import type { HaltLevel } from "@/lib/core/world/world";
import { withdrawUncollected } from "../accounts/feed-venue";
import { doVenueWork } from "../decide/submit";
import type { Gate } from "../gate";
import { haltGroup, resumeGroup } from "../groups/halt-group";
import { observe } from "../reconcile/observe";
import { type ChangeOne, changeAll } from "./change-all";
import { obstacleToResuming } from "./pause-after-restore";

export interface HaltScope {
  /** With neither an account nor a group, it is every account within the actor's reach. */
  account?: string;
  group?: string;
  note?: string;
}

/** How long a caller waits for the cancels and closes that follow a full halt. They go on without it. */
const CANCEL_WAIT_MS = 500;

async function accountsIn(gate: Gate, actor: Actor, account: string | undefined): Promise<string[]> {
  authorize(actor, "operate", account);
  return account === undefined ? (await gate.store.accountIds()).filter((id) => reaches(actor, id)) : [account];
}

function refuseTwoScopes({ account, group }: HaltScope): void {
  if (account !== undefined && group !== undefined)
    throw refusal("invalid_input", "group: give an account or a group, not both.");
}

async function haltAccounts(
  gate: Gate,
  actor: Actor,
  { account, level, note }: HaltScope & { level: HaltLevel },
): Promise<string[]> {
  const accounts = await accountsIn(gate, actor, account);
  const haltOne: ChangeOne = (id, mark) =>
    gate.transact(id, (draft) => {
      const current = draft.state.halt?.level;
      // Pausing everything must not loosen an account that is already fully halted.
      const changes = account === undefined ? isStricter(level, current) : level !== current;
      if (changes) draft.emit("halt.set", { level, by: actor.name, note, ...mark });
      endHaltedHolds(draft);
      return changes;
    });
  await changeAll(gate, accounts, haltOne, "accounts.halted", { level, by: actor.name, note });
  return accounts;
}

async function carryOut(gate: Gate, account: string, level: HaltLevel): Promise<void> {
  await doVenueWork(gate, account, "enforce");
  if (level === "flatten") await gate.afterPass(gate, account);
}

/** Stops entries. It is stored before any venue is called, so a slow broker never delays it. */
export async function halt(gate: Gate, actor: Actor, request: HaltScope & { level: HaltLevel }): Promise<{ accounts: string[] }> {
  refuseTwoScopes(request);
  const { group, level } = request;
  const accounts = await (group === undefined
    ? haltAccounts(gate, actor, request)
    : haltGroup(gate, actor, { ...request, group }));
  await Promise.all(accounts.map((id) => gate.followUp(withdrawUncollected(gate, id))));

  if (isFullHalt(level)) {
    const cancelled = Promise.all(accounts.map((id) => gate.followUp(carryOut(gate, id, level))));
    await Promise.race([cancelled, setTimeout(CANCEL_WAIT_MS, undefined, { ref: false })]);
  }
  return { accounts };
}

async function resumeOne(gate: Gate, actor: Actor, account: string, about: { note?: string; withAll?: true }): Promise<boolean> {
  const { observation, events } = await observe(gate, account);
  if (events.some((event) => event.type === "break.recorded" && event.body.kind === "liquidation")) {
    throw refusal("state_unavailable", `The venue has just forced a trade in ${account}. Look at it, then resume again.`);
  }
  return gate.transact(account, (draft) => {
    const { state } = draft;
    if (!state.halt && !state.drawdownLatched && !isClosingOnOwnLoss(state)) return false;
    const obstacle = state.haltedUntilReconciled && obstacleToResuming(state, observation.read, draft.now);
    if (obstacle) {
      throw refusal("state_unavailable", `${account} was restored from a backup and stays halted for now: ${obstacle}.`);
    }
    const world = buildWorld(state, observation, draft.now, []);
    const equity = equityIsKnown(world) ? text(equityOf(world, state.mandate.rules)) : (state.risk?.equity ?? null);
    draft.emit("halt.lifted", { by: actor.name, peakEquity: state.drawdownLatched ? equity : null, ...about });
    return true;
  });
}

/** Lifts a halt and a drawdown latch, which then counts from the equity that is left. The daily loss latch stays. */
export async function resume(gate: Gate, actor: Actor, scope: HaltScope): Promise<{ accounts: string[] }> {
  refuseTwoScopes(scope);
  const { account, group, note } = scope;
  if (group !== undefined) return { accounts: await resumeGroup(gate, actor, { group, note }) };
  const accounts = await accountsIn(gate, actor, account);
  const resumeEach: ChangeOne = (id, mark) => resumeOne(gate, actor, id, { note, ...mark });
  await changeAll(gate, accounts, resumeEach, "accounts.resumed", { by: actor.name, note });
  return { accounts };
}
