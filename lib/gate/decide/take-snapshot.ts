import { readHead } from "@/db/log";
import { loadCapacityFacts } from "@/db/past-facts";
import { loadRecentDecisions } from "@/db/recent-decisions";
import { buildWorld } from "@/lib/core/account/build-world";
import type { Draft } from "@/lib/core/account/draft";
import { type Actor, authorize } from "@/lib/core/actor";
import type { EventBodies } from "@/lib/core/events/events";
import { hashOf } from "@/lib/core/hash";
import { type ContextItem, itemsToShow } from "@/lib/core/memory/context";
import { fateOf } from "@/lib/core/memory/item";
import { type Viewpoint, viewpointOf } from "@/lib/core/memory/viewpoint";
import type { Snapshot, SnapshotRequest } from "@/lib/core/messages/decisions";
import { distinctSorted } from "@/lib/core/records";
import { describeSnapshot, memoryLayerOf } from "@/lib/core/snapshot/describe";
import type { World } from "@/lib/core/world/world";
import type { Gate } from "../gate";
import { admitForExit } from "../quota";
import { observe, refuseUnknownSymbol } from "../reconcile/observe";
import { buildWorldInGroups } from "./group-room";

interface MemorySearchResult {
  items: ContextItem[];
  record: EventBodies["snapshot.taken"]["memory"];
}

/** The agent is shown what is eligible. The record keeps that, and the fate of every other candidate. */
async function searchMemory(gate: Gate, draft: Draft, view: Viewpoint, query: string): Promise<MemorySearchResult> {
  const judged = await gate.memory.search(gate.store.db, view, { query });
  const items = itemsToShow(judged, view.cutoff);
  return { items, record: { query, fates: judged.map(fateOf), layer: draft.keep(memoryLayerOf(items)) } };
}

/** Stores a world as the snapshot that an agent saw. Its id is a hash of its content. */
export function recordSnapshot(
  draft: Draft,
  agent: string,
  world: World,
  sources: Pick<EventBodies["snapshot.taken"], "cutoffSeq" | "memory" | "readings">,
): string {
  const layers = {
    mandate: draft.keep(world.mandate),
    market: draft.keep(world.market),
    portfolio: draft.keep(world.portfolio),
    venue: draft.keep(world.venue),
  };
  const content = { ...sources, layers, stamps: world.stamps, follows: draft.state.follows };
  const snapshotId = hashOf({ account: draft.account, ...content });
  draft.emit("snapshot.taken", { snapshotId, agent, ...content });
  return snapshotId;
}

/** Gives the agent one coherent view of its world, and records it so that a proposal can be held against it. */
export async function takeSnapshot(gate: Gate, actor: Actor, { account, symbols, query }: SnapshotRequest): Promise<Snapshot> {
  authorize(actor, "propose", account);
  const { db } = gate.store;
  const { config, mandate } = await gate.load(account);
  const asked = distinctSorted(symbols ?? mandate.rules.symbols);
  (await gate.venues(config))?.expectDecision?.();
  const { observation } = await observe(gate, account, asked);

  return gate.transact(account, async (draft) => {
    await admitForExit(gate, actor, draft);
    for (const symbol of symbols ?? []) refuseUnknownSymbol(draft.state, observation, symbol, "symbols");
    const { world } = await buildWorldInGroups(gate, draft, () => buildWorld(draft.state, observation, draft.now, asked));
    const { state } = draft;
    const decisions = await loadRecentDecisions(db, account);
    const cutoffSeq = (await readHead(db)).seq;
    const seen = { world, mandate: state.mandate.rules };
    const found = query?.trim() ? await searchMemory(gate, draft, viewpointOf(account, seen, cutoffSeq), query) : null;
    const snapshotId = recordSnapshot(draft, actor.name, world, { cutoffSeq, ...(found && { memory: found.record }) });
    const past = await loadCapacityFacts(db, { account, mandate: state.mandate.rules, world });
    return describeSnapshot(snapshotId, state, world, past, { items: found?.items ?? null, decisions });
  });
}
