import { openOrdersOf } from "@/lib/core/account/orders";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { AccountState } from "@/lib/core/state/account-state";
import { haltOf, isLatched } from "@/lib/core/state/stops-on-entries";
import { hasTrait } from "@/lib/venues";
import { changeFeed, type FeedChange } from "@/lib/venues/feed/change";
import { handOut, type SendableOrders, withdrawUnsendable } from "@/lib/venues/feed/outbox";
import type { Collection, FeedReceipt, Push } from "@/lib/venues/feed/protocol";
import { takePush } from "@/lib/venues/feed/push";
import type { Gate } from "../gate";
import { followGroups } from "../reconcile/follow-groups";
import { observe } from "../reconcile/observe";

const inFeed = <Result>(gate: Gate, account: string, work: (change: FeedChange) => Promise<Result>): Promise<Result> =>
  changeFeed({ db: gate.store.db, clock: gate.clock }, account, work);

async function authorizeFeed(gate: Gate, actor: Actor, account: string): Promise<AccountState> {
  authorize(actor, "feed", account);
  const state = await gate.load(account);
  const { config } = state;
  if (!hasTrait(config, "pushesState"))
    throw refusal("invalid_input", `account: the venue of "${account}" is ${config.adapter}, not a feed.`);
  return state;
}

/** Call it inside the feed's change: an order is in the log before it is queued, so this then knows every one that waits. */
async function sendableOrders(gate: Gate, account: string): Promise<SendableOrders> {
  await followGroups(gate, account);
  const state = await gate.load(account);
  const noEntries = haltOf(state) !== null || isLatched(state, gate.now());
  return new Map(
    openOrdersOf(state).map(({ payload, role, cancelWanted }) => [
      payload.clientOrderId,
      (queuedAt) => !cancelWanted && (role === "exit" || (!noEntries && queuedAt >= state.mandate.at)),
    ]),
  );
}

/** Stores a push, whole or not at all, for the next read to find. */
export async function storePush(gate: Gate, actor: Actor, push: Push): Promise<FeedReceipt> {
  const { config, ledger, orders, outsideOrders } = await authorizeFeed(gate, actor, push.account);
  const onOrder = [...Object.values(orders).map(({ payload }) => payload), ...outsideOrders].map(({ symbol }) => symbol);
  const account = { onMargin: config.leverage !== undefined, symbolsInUse: [...Object.keys(ledger.positions), ...onOrder] };
  return inFeed(gate, push.account, (change) => takePush(change, push, account));
}

/** Stores a push and reads it at once, so that a loss limit sees every portfolio and not just those that a pass falls on. */
export async function pushFeed(gate: Gate, actor: Actor, push: Push): Promise<FeedReceipt> {
  const receipt = await storePush(gate, actor, push);
  await gate.followUp(observe(gate, push.account));
  return receipt;
}

/** Hands out what waits for the feed. An order is marked as collected before it is returned, and is never returned again. */
export async function collectFeed(gate: Gate, actor: Actor, { account }: { account: string }): Promise<Collection> {
  await authorizeFeed(gate, actor, account);
  return inFeed(gate, account, async (change) => handOut(change, await sendableOrders(gate, account)));
}

/** A pause leaves orders at a broker alone, but one that nobody has collected has not been sent yet. */
export async function withdrawUncollected(gate: Gate, account: string): Promise<void> {
  if (!hasTrait((await gate.load(account)).config, "pushesState")) return;
  await inFeed(gate, account, async (change) => withdrawUnsendable(change, await sendableOrders(gate, account)));
  await observe(gate, account);
}
