import { readHead } from "@/db/log";
import { loadTradeFacts } from "@/db/past-facts";
import { loadRecentDecisions } from "@/db/recent-decisions";
import { type Actor, authorize } from "@/lib/core/actor";
import { hashOf } from "@/lib/core/hash";
import type { Snapshot, SnapshotRequest } from "@/lib/core/messages";
import { distinctSorted } from "@/lib/core/records";
import { buildWorld } from "@/lib/core/snapshot/build-world";
import { describeSnapshot } from "@/lib/core/snapshot/describe";
import type { Gate } from "./gate";
import { observe, refuseUnknownSymbol } from "./observe";

/** Gives the agent one coherent view of its world, and records it so that a proposal can be held against it. */
export async function takeSnapshot(gate: Gate, actor: Actor, { account, symbols }: SnapshotRequest): Promise<Snapshot> {
  authorize(actor, "propose", account);
  const { db } = gate.store;
  const asked = distinctSorted(symbols ?? (await gate.load(account)).mandate.rules.symbols);
  const { observation } = await observe(gate, account, asked);

  return gate.transact(account, async (draft) => {
    const { state } = draft;
    for (const symbol of symbols ?? []) refuseUnknownSymbol(state, observation, symbol, "symbols");
    const world = buildWorld(state, observation, draft.now, asked);
    const decisions = await loadRecentDecisions(db, account);
    const content = {
      cutoffSeq: (await readHead(db)).seq,
      layers: {
        mandate: draft.keep(world.mandate),
        market: draft.keep(world.market),
        portfolio: draft.keep(world.portfolio),
        venue: draft.keep(world.venue),
      },
      stamps: world.stamps,
      follows: state.follows,
    };
    const snapshotId = hashOf({ account, ...content });
    draft.emit("snapshot.taken", { snapshotId, agent: actor.name, ...content });
    const past = await loadTradeFacts(db, { account, mandate: state.mandate.rules, world });
    return describeSnapshot(snapshotId, state, world, past, { items: null, decisions });
  });
}
