import { readHead } from "@/db/log";
import { buildWorld } from "@/lib/core/account/build-world";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { fateOf, type JudgedItem } from "@/lib/core/memory/item";
import { type Viewpoint, viewpointOf } from "@/lib/core/memory/viewpoint";
import type { Recall, RecallResult } from "@/lib/core/messages/memory";
import { distinctSorted } from "@/lib/core/records";
import type { Gate } from "@/lib/gate/gate";
import { observe } from "@/lib/gate/reconcile/observe";
import { requireOwnSnapshot } from "./own-snapshot";
import { replyOf } from "./reply";
import { retrieve } from "./retrieve";

async function viewpointFor(gate: Gate, { account, snapshotId, symbol }: Recall): Promise<Viewpoint> {
  const { db } = gate.store;
  if (snapshotId !== undefined) {
    const { world, taken } = await requireOwnSnapshot(db, account, snapshotId);
    return viewpointOf(account, world, taken.cutoffSeq, symbol);
  }
  const asked = distinctSorted((await gate.load(account)).mandate.rules.symbols);
  const { observation } = await observe(gate, account, asked);
  const world = buildWorld(await gate.load(account), observation, gate.now(), asked);
  return viewpointOf(account, world, (await readHead(db)).seq, symbol);
}

/** An agent is never told of another account's item, even of an account that its key also reaches. */
function mayHearOf(actor: Actor, account: string, { item }: JudgedItem): boolean {
  if (item.account === undefined || item.account === account) return true;
  return actor.role !== "agent" && reaches(actor, item.account);
}

/** Finds items by their words, and judges them as of a snapshot's cutoff, or of now. */
export async function recall(gate: Gate, actor: Actor, request: Recall): Promise<RecallResult> {
  const { account, snapshotId, query, symbol } = request;
  authorize(actor, "propose", account);
  const judged = await retrieve(gate.store.db, await viewpointFor(gate, request), request);
  if (snapshotId !== undefined) {
    const body = { snapshotId, agent: actor.name, query, symbol, fates: judged.map(fateOf) };
    await gate.transact(account, (draft) => draft.emit("memory.recalled", body));
  }
  const told = judged.filter((each) => mayHearOf(actor, account, each));
  return replyOf(account, told);
}
