import { membershipsOf } from "@/db/groups";
import type { Draft } from "@/lib/core/account/draft";
import { claimOf, groupFactsOf } from "@/lib/core/groups/facts";
import { noteGroups } from "@/lib/core/groups/standing";
import type { PlannedOrder } from "@/lib/core/rules/types";
import type { World } from "@/lib/core/world/world";
import type { Gate } from "../gate";

export interface WorldInGroups {
  world: World;
  /** Makes the draft's commit take the room for this entry, or fail if another member has taken it first. */
  claim(entry: PlannedOrder): void;
}

/** Builds the account's world with its groups' halts, latches and room in it. No other member's venue is called. */
export async function buildWorldInGroups(gate: Gate, draft: Draft, build: () => World): Promise<WorldInGroups> {
  const memberships = await membershipsOf(gate.store.db, draft.account, draft.now);
  noteGroups(
    draft,
    memberships.map(({ group }) => group),
  );
  const own = build();
  const rooms = memberships.map((membership) => ({ membership, facts: groupFactsOf(membership, draft.state, own) }));
  return {
    world: rooms.length === 0 ? own : { ...own, mandate: { ...own.mandate, groups: rooms.map(({ facts }) => facts) } },
    claim(entry) {
      draft.groupClaims = rooms.map(({ membership, facts }) => claimOf(membership, facts, own, entry));
    },
  };
}
