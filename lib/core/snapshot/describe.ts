import type { Recollection } from "@/lib/core/memory/context";
import { text } from "../decimal";
import type { Snapshot } from "../messages/decisions";
import { healthOf } from "../policy/health";
import type { PastFacts } from "../rules/types";
import type { AccountState } from "../state/account-state";
import { availableOf, cooldownsOf, quantitiesOf, unknownOrders } from "../world/figures";
import { cutoffOf, type World } from "../world/world";
import { capacityOf } from "./capacity";
import { contextOf } from "./context";
import { layersOf } from "./layers";

/** What an agent is given. */
export function describeSnapshot(
  id: string,
  state: AccountState,
  world: World,
  past: PastFacts,
  recollection: Recollection,
): Snapshot {
  const mandate = state.mandate.rules;
  const { status, codes } = healthOf(world, mandate);
  const { readable, cash, holdings } = world.portfolio;
  const figures = {
    account: state.config.id,
    evidence: state.config.evidence,
    cutoff: cutoffOf(world),
    mandateVersion: world.mandate.version,
    status,
    codes,
    cash: readable ? cash : null,
    available: readable ? text(availableOf(world, mandate)) : null,
    positions: quantitiesOf(world),
    capacity: capacityOf(world, mandate, past),
    holdings: Object.keys(holdings).sort(),
    cooldowns: cooldownsOf(world, mandate),
    unresolved: unknownOrders(world).length,
    follows: state.follows,
  };
  return {
    id,
    ...figures,
    layers: layersOf(world, mandate, recollection.items ?? []),
    context: contextOf(figures, world, mandate, recollection),
  };
}
