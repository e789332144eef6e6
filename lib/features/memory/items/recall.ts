import { readHead } from "@/db/log";
import { buildWorld } from "@/lib/core/account/build-world";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { fateOf, type JudgedItem } from "@/lib/core/memory/item";
import { excludesForeign, type Viewpoint, viewpointOf } from "@/lib/core/memory/viewpoint";
import type { Recall, RecallResult } from "@/lib/core/messages/memory";
import { distinctSorted } from "@/lib/core/records";
import type { Gate } from "@/lib/gate/gate";
import { transactOnQuota } from "@/lib/gate/quota";
import { observe } from "@/lib/gate/reconcile/observe";
import { requireOwnSnapshot } from "./own-snapshot";
import { replyOf } from "./reply";
import { retrieve } from "./retrieve";

async function viewpointFor(gate: Gate, { account, snapshotId, symbol }: Recall): Promise<Viewpoint> {
  const { db } = gate.store;
  const mandate = (await gate.load(account)).mandate.rules;
  if (snapshotId !== undefined) {
    const seen = await requireOwnSnapshot(db, account, snapshotId);
    const view = viewpointOf(account, seen, seen.taken.cutoffSeq, symbol);
    // Naming an old snapshot must not bring back what the mandate has shut out since.
    return { ...view, excludesForeign: view.excludesForeign || excludesForeign(mandate) };
  }
  const asked = distinctSorted(mandate.symbols);
  const { observation } = await observe(gate, account, asked);
  const state = await gate.load(account);
  const world = buildWorld(state, observation, gate.now(), asked);
  return viewpointOf(account, { world, mandate: state.mandate.rules }, (await readHead(db)).seq, symbol);
}

const PLAIN_ID = /^[\w.:-]{1,64}$/;

/**
 * An agent is never told of another account's item, even of an account that its key also reaches. Nor is it told of a
 * foreign item whose id is a sentence, since an id is its writer's text too.
 */
function mayHearOf(actor: Actor, account: string, { item, codes }: JudgedItem): boolean {
  if (actor.role === "agent" && codes.includes("other_agent") && !PLAIN_ID.test(item.id)) return false;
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
    await transactOnQuota(gate, actor, account, (draft) => draft.emit("memory.recalled", body));
  }
  const told = judged.filter((each) => mayHearOf(actor, account, each));
  return replyOf(account, told);
}
