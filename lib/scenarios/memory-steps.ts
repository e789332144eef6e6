import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { claimSchema, claimsSchema, MAX_CLAIMS, recallSchema, rememberSchema } from "@/lib/core/memory/messages";
import { deliverClaims } from "@/lib/gate/deliver-claims";
import { recall } from "@/lib/gate/recall";
import { remember } from "@/lib/gate/remember";
import { AGENT, OPERATOR, type Stage, snapshotIdOf } from "./stage";
import { account, name, type StepKind, stepKind } from "./step";

const snapshot = name.optional();
const boundByName = { snapshot, snapshotId: z.never({ error: "write snapshot, with the name given by as" }).optional() };

/** An operator is shown every excluded candidate, which is what a scenario checks unless it asks for an agent's view. */
const actorFor = (agentOf: string | undefined): Actor =>
  agentOf === undefined ? OPERATOR : { ...AGENT, name: `${AGENT.name}-${agentOf}`, accounts: [agentOf] };

/** An item that names no snapshot depends on none. */
const withSnapshotId = <Item extends { snapshot?: string }>(
  stage: Stage,
  { snapshot: named, ...item }: Item,
): Omit<Item, "snapshot"> & { snapshotId?: string } =>
  named === undefined ? item : { ...item, snapshotId: stage.namedSnapshots.get(named) ?? named };

/** What is remembered and recalled, and what subagents hand back. */
export const MEMORY_STEPS: Record<string, StepKind> = {
  remember: stepKind(rememberSchema.safeExtend({ ...boundByName, agentOf: account }), (stage, { agentOf, ...item }) =>
    remember(stage.desk.gate, actorFor(agentOf), withSnapshotId(stage, item)),
  ),
  recall: stepKind(
    recallSchema.omit({ snapshotId: true }).extend({ account, snapshot, agentOf: account }),
    (stage, { snapshot, agentOf, ...request }, id) =>
      recall(stage.desk.gate, actorFor(agentOf), { ...request, account: id, snapshotId: snapshotIdOf(stage, id, snapshot) }),
  ),
  claims: stepKind(
    z.strictObject({
      account,
      snapshot,
      agentOf: account,
      parentRequest: name,
      items: z.array(claimSchema.safeExtend(boundByName)).max(MAX_CLAIMS),
    }),
    async (stage, { snapshot, agentOf, parentRequest, items }, id) => {
      const claims = parseInput(claimsSchema, {
        account: id,
        snapshotId: snapshotIdOf(stage, id, snapshot),
        parentRequest,
        items: items.map((item) => withSnapshotId(stage, item)),
      });
      return deliverClaims(stage.desk.gate, actorFor(agentOf), claims);
    },
  ),
};
