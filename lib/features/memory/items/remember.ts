import { loadSnapshotRecord } from "@/db/decision-record";
import { type Actor, authorize, can, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { type EventBodies, newEvent } from "@/lib/core/events/events";
import { spaceOf } from "@/lib/core/memory/item";
import { portfolioKeyOf } from "@/lib/core/memory/viewpoint";
import type { Remember, Remembered, Retire } from "@/lib/core/messages/memory";
import type { Gate } from "@/lib/gate/gate";
import { requireQuota, transactOnQuota } from "@/lib/gate/quota";
import { findItems, type ItemRecord, loadItems, retryOnConflict, saysTheSame } from "./items";
import { requireOwnSnapshot } from "./own-snapshot";

/** An unbound item reaches every account, so only someone who operates them all may do more than observe. */
const operatesAllAccounts = (actor: Actor): boolean => can(actor, "operate") && actor.accounts === null;

function checkBindings(actor: Actor, { account, kind, mandateVersion, snapshotId }: Remember): void {
  authorize(actor, "propose", account);
  if (account !== undefined || operatesAllAccounts(actor)) return;
  if (kind !== "observation") {
    throw refusal("forbidden", `account: bind this ${kind} to one of your accounts. Only an observation may be unbound.`);
  }
  if (mandateVersion !== undefined || snapshotId !== undefined) {
    throw refusal("invalid_input", "account: an item bound to a mandate version or a snapshot must name its account.");
  }
}

/** A snapshot is one account's, so an item bound to it must not reach another that happens to hold the same. */
async function withAccountOfSnapshot(gate: Gate, input: Remember): Promise<Remember> {
  if (input.account !== undefined || input.snapshotId === undefined) return input;
  const snapshot = await loadSnapshotRecord(gate.store.db, input.snapshotId);
  if (!snapshot) throw refusal("not_found", "snapshotId: there is no such snapshot.");
  return { ...input, account: snapshot.account };
}

async function findItem(gate: Gate, account: string | undefined, id: string): Promise<ItemRecord | undefined> {
  return (await findItems(gate.store.db, spaceOf(account), [id]))[0];
}

async function supersededSeq(gate: Gate, actor: Actor, account: string | undefined, id: string): Promise<number> {
  const old = await findItem(gate, account, id);
  // One answer whether or not another account has an item of that id.
  if (!old) throw refusal("forbidden", "supersedes: no item with that id has the same account binding as this one.");
  if (account === undefined && old.item.recordedBy !== actor.name && !operatesAllAccounts(actor)) {
    throw refusal("forbidden", "supersedes: you can supersede an unbound item only if you wrote it.");
  }
  return old.item.seq;
}

async function record(gate: Gate, actor: Actor, input: Remember): Promise<void> {
  const { account, snapshotId, supersedes } = input;
  const body: EventBodies["memory.recorded"] = {
    item: { ...input, observedAt: input.observedAt ?? gate.now() },
    by: actor.name,
    writerAccounts: actor.role === "agent" ? actor.accounts : null,
  };
  if (supersedes !== undefined) body.supersedesSeq = await supersededSeq(gate, actor, account, supersedes);
  if (account === undefined) {
    await requireQuota(gate, actor);
    return gate.store.append([newEvent("memory.recorded", gate.now(), body)], [], actor.quota?.id);
  }

  const { version } = (await gate.load(account)).mandate;
  // An agent must not store an item that becomes eligible under a mandate that it has not seen.
  if ((input.mandateVersion ?? version) > version && !can(actor, "operate")) {
    throw refusal("invalid_input", `mandateVersion: this account's latest mandate is version ${version}.`);
  }
  if (snapshotId !== undefined) {
    body.portfolio = portfolioKeyOf((await requireOwnSnapshot(gate.store.db, account, snapshotId)).world) ?? undefined;
  }
  await transactOnQuota(gate, actor, account, (draft) => draft.emit("memory.recorded", body));
}

/** Stores an item. Repeating it is answered from the record; to change it, supersede it under a new id. */
export async function remember(gate: Gate, actor: Actor, given: Remember): Promise<Remembered> {
  checkBindings(actor, given);
  const input = await withAccountOfSnapshot(gate, given);
  return retryOnConflict(async () => {
    const earlier = await findItem(gate, input.account, input.id);
    if (!earlier) await record(gate, actor, input);
    const stored = earlier ?? (await findItem(gate, input.account, input.id));
    if (!stored || !saysTheSame(stored.item, input)) {
      throw refusal(
        "already_exists",
        "id: another item already has this id. To change an item, store a new one that supersedes it.",
      );
    }
    const { recordedBy, ...item } = stored.item;
    return { ...item, replayed: earlier !== undefined };
  });
}

/** Keeps an item out of every later snapshot. Earlier ones still show it. Retiring it again changes nothing. */
export async function retireMemory(gate: Gate, actor: Actor, { seq, note }: Retire): Promise<void> {
  authorize(actor, "operate");
  const [record] = await loadItems(gate.store.db, [seq]);
  if (!record || (record.owner !== null && !reaches(actor, record.owner))) {
    throw refusal("not_found", "seq: there is no such memory item.");
  }
  if (record.owner === null && !operatesAllAccounts(actor)) {
    throw refusal("forbidden", "This item is shared by every account, so only an operator of all accounts can retire it.");
  }
  if (record.retiredSeq !== null) return;
  const body = { itemSeq: seq, by: actor.name, note };
  if (record.owner === null) await gate.store.append([newEvent("memory.retired", gate.now(), body)]);
  else await gate.transact(record.owner, (draft) => draft.emit("memory.retired", body));
}
