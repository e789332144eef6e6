import { loadCapacityFacts } from "@/db/past-facts";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { judgeItem } from "@/lib/core/memory/eligibility";
import { fateOf, spaceOf } from "@/lib/core/memory/item";
import { forClaims, portfolioKeyOf, viewpointOf } from "@/lib/core/memory/viewpoint";
import type { Claims, ClaimsResult } from "@/lib/core/messages/memory";
import { capacityOf } from "@/lib/core/snapshot/capacity";
import type { Gate } from "@/lib/gate/gate";
import { requireQuota, transactOnQuota } from "@/lib/gate/quota";
import { findItems, type ItemRecord, retryOnConflict, saysTheSame } from "./items";
import { findOwnSnapshot, requireOwnSnapshot } from "./own-snapshot";
import { replyOf } from "./reply";

/** In the order handed in; undefined for one that is not stored. */
async function storedClaims(gate: Gate, { account, parentRequest, items }: Claims): Promise<(ItemRecord | undefined)[]> {
  const ids = items.map(({ id }) => id);
  const records = await findItems(gate.store.db, spaceOf(undefined, { account, parentRequest }), ids);
  return ids.map((id) => records.find(({ item }) => item.id === id));
}

/** All of the new claims are stored, or none. */
async function recordNew(gate: Gate, actor: Actor, claims: Claims): Promise<void> {
  const { account, parentRequest, items } = claims;
  const portfolios = new Map<string | undefined, string | undefined>();
  for (const id of new Set(items.flatMap(({ snapshotId }) => snapshotId ?? []))) {
    const snapshot = await findOwnSnapshot(gate.store.db, account, id);
    portfolios.set(id, (snapshot && portfolioKeyOf(snapshot.world)) ?? undefined);
  }
  await transactOnQuota(gate, actor, account, async (draft) => {
    const stored = await storedClaims(gate, claims);
    for (const [index, claim] of items.entries()) {
      const earlier = stored[index];
      if (earlier && saysTheSame(earlier.item, claim)) continue;
      if (earlier) throw refusal("already_exists", `items.${index}.id: this request already has another claim with that id.`);
      draft.emit("memory.recorded", {
        item: { ...claim, observedAt: claim.observedAt ?? draft.now },
        by: actor.name,
        receiver: { account, parentRequest },
        portfolio: portfolios.get(claim.snapshotId),
      });
    }
  });
}

/** Judges what subagents returned for one request of one account, and answers with that account's own capacity. */
export async function deliverClaims(gate: Gate, actor: Actor, claims: Claims): Promise<ClaimsResult> {
  const { account, snapshotId, parentRequest } = claims;
  authorize(actor, "propose", account);
  await requireQuota(gate, actor);
  const { db } = gate.store;
  const { world, mandate, taken, seq } = await requireOwnSnapshot(db, account, snapshotId);
  await retryOnConflict(() => recordNew(gate, actor, claims));

  // The delivery names each claim by its seq, so it follows in a commit of its own.
  const view = forClaims(viewpointOf(account, { world, mandate }, taken.cutoffSeq), parentRequest, gate.now());
  const stored = await storedClaims(gate, claims);
  const judged = stored.flatMap((claim) => (claim ? [{ ...judgeItem(claim, view), item: claim.item }] : []));
  const body = { snapshotId, agent: actor.name, parentRequest, fates: judged.map(fateOf) };
  // The claims may have used up the quota, and must not be left without their delivery.
  await gate.transact(account, (draft) => {
    draft.countAgainst(actor);
    draft.emit("claims.delivered", body);
  });

  const past = await loadCapacityFacts(db, { account, mandate, world, beforeSeq: seq });
  return { ...replyOf(account, judged), capacity: capacityOf(world, mandate, past) };
}
