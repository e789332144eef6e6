import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import type { Retire } from "@/lib/core/messages/memory";
import type { Gate } from "@/lib/gate/gate";
import { loadItems } from "./items";
import { operatesAllAccounts } from "./remember";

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
