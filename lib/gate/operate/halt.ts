import { setTimeout } from "node:timers/promises";
import { buildWorld } from "@/lib/core/account/build-world";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { endHaltedHolds } from "@/lib/core/groups/standing";
import { isClosingOnOwnLoss } from "@/lib/core/state/closing";
import { type Stop, stopsAmongAccounts } from "@/lib/core/state/stops";
import { isFullHalt, isStricter } from "@/lib/core/state/stops-on-entries";
import { equityIsKnown, equityOf } from "@/lib/core/world/figures";
import type { HaltLevel } from "@/lib/core/world/world";
import { withdrawUncollected } from "../accounts/feed-venue";
import { doVenueWork } from "../decide/submit";
import type { Gate } from "../gate";
import { haltGroup, resumeGroup } from "../groups/halt-group";
import { refuseNewerStop } from "../newer-stops";
import { observe, reviewGroupsAfter } from "../reconcile/observe";
import { type ChangeOne, changeAll } from "./change-all";
import { obstacleToResuming } from "./pause-after-restore";

export interface HaltScope {
  /** With neither an account nor a group, it is every account within the actor's reach. */
  account?: string;
  group?: string;
  note?: string;
  /** The log's last event when the caller was shown the halts. What was set after it is not weakened or lifted. */
  seen?: number;
}

export interface HaltRequest extends HaltScope {
  level: HaltLevel;
  /** For a caller that has not looked: a stricter halt stays, and that is no error. */
  keepsStricter?: boolean;
}

export interface Resumed {
  accounts: string[];
  /** What this resume could not lift, such as a group's halt. Left out if entries can pass again. */
  stillStopped?: Stop[];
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

/** A flatten of all passes over a replay, which is a record of the past. */
async function flattenable(gate: Gate, ids: string[], named: string | undefined): Promise<string[]> {
  const states = await Promise.all(ids.map((id) => gate.load(id)));
  const kept = states.filter(({ config }) => config.evidence !== "replay").map(({ config }) => config.id);
  if (named !== undefined && kept.length === 0)
    throw refusal("forbidden", "account: a replay is a record of the past, and cannot be flattened.");
  return kept;
}

async function haltAccounts(gate: Gate, actor: Actor, request: HaltRequest): Promise<string[]> {
  const { account, level, note, seen } = request;
  const inScope = await accountsIn(gate, actor, account);
  const accounts = level === "flatten" ? await flattenable(gate, inScope, account) : inScope;
  // Pausing everything must not loosen an account that is already fully halted.
  const keepsStricter = request.keepsStricter || account === undefined;
  const haltOne: ChangeOne = (id, mark) =>
    gate.transact(id, async (draft) => {
      const current = draft.state.halt?.level;
      const weakens = !keepsStricter && !!current && isStricter(current, level);
      if (weakens) await refuseNewerStop(gate, draft.state, seen, "weaken");
      const changes = weakens || isStricter(level, current);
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
export async function halt(gate: Gate, actor: Actor, request: HaltRequest): Promise<{ accounts: string[] }> {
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

async function resumeOne(
  gate: Gate,
  actor: Actor,
  account: string,
  { seen, ...about }: Pick<HaltScope, "note" | "seen"> & { withAll?: true },
): Promise<boolean> {
  const reading = await observe(gate, account);
  const { observation, events } = reading;
  // A group's loss since the backup must latch while the account is still halted, or `onLoss` would close for it.
  if ((await gate.load(account)).haltedUntilReconciled) await reviewGroupsAfter(gate, reading);
  if (events.some((event) => event.type === "break.recorded" && event.body.kind === "liquidation")) {
    throw refusal("state_unavailable", `The venue has just forced a trade in ${account}. Look at it, then resume again.`);
  }
  if (events.some((event) => event.type === "loss_close.began" && event.body.group === undefined)) {
    const news = `${account} has just passed a loss limit, and the gate is closing its positions.`;
    throw refusal("request_conflict", `${news} Look at it, then resume again.`);
  }
  return gate.transact(account, async (draft) => {
    const { state } = draft;
    if (!state.halt && !state.drawdownLatched && !isClosingOnOwnLoss(state)) return false;
    await refuseNewerStop(gate, state, seen, "lift");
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

async function resumeAccounts(gate: Gate, actor: Actor, { account, note, seen }: HaltScope): Promise<string[]> {
  const accounts = await accountsIn(gate, actor, account);
  // Each commit asks again. Asking first keeps a resume of all from going half way.
  if (seen !== undefined) for (const id of accounts) await refuseNewerStop(gate, await gate.load(id), seen, "lift");
  const resumeEach: ChangeOne = (id, mark) => resumeOne(gate, actor, id, { note, seen, ...mark });
  await changeAll(gate, accounts, resumeEach, "accounts.resumed", { by: actor.name, note });
  return accounts;
}

/**
 * Lifts a halt and a drawdown latch, which then counts from the equity that is left, and stops the gate's closing.
 * The daily loss latch stays. An account's resume lifts nothing of a group's, nor a group's anything of its members'.
 */
export async function resume(gate: Gate, actor: Actor, scope: HaltScope): Promise<Resumed> {
  refuseTwoScopes(scope);
  const { group } = scope;
  const accounts = await (group === undefined
    ? resumeAccounts(gate, actor, scope)
    : resumeGroup(gate, actor, { ...scope, group }));
  const states = await Promise.all(accounts.map((id) => gate.load(id)));
  const trading = states.filter(({ config }) => config.evidence !== "replay");
  const stillStopped = stopsAmongAccounts(trading, gate.now());
  return { accounts, ...(stillStopped.length > 0 && { stillStopped }) };
}
