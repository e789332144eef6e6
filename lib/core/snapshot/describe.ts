import type { ContextItem, ContextMemory } from "@/lib/core/memory/context";
import { text } from "../decimal";
import type { Snapshot, SnapshotField } from "../messages/decisions";
import { healthOf } from "../policy/health";
import type { Mandate } from "../rules";
import type { PastFacts } from "../rules/types";
import type { AccountState } from "../state/account-state";
import type { Stamp } from "../venue-read";
import { availableOf, cooldownsOf, equityOf, grossExposureOf, quantitiesOf, unknownOrders } from "../world/figures";
import { leverageIn, marginSummaryOf } from "../world/margin";
import { cutoffOf, type World } from "../world/world";
import { capacityOf } from "./capacity";
import { contextOf } from "./context";

function field(value: unknown, source: string, stamp: Stamp | null | undefined): SnapshotField {
  return { value, source, observedAt: stamp?.observedAt ?? null, seq: stamp?.seq ?? null };
}

function perSymbol<Value>(
  prefix: string,
  values: Record<string, Value>,
  make: (value: Value, symbol: string) => SnapshotField,
): Record<string, SnapshotField> {
  return Object.fromEntries(Object.entries(values).map(([symbol, value]) => [`${prefix}.${symbol}`, make(value, symbol)]));
}

/** An account's item and an unbound one may share an id, so the second of them is told apart by its `seq`. */
export function memoryLayerOf(items: ContextItem[]): Record<string, SnapshotField> {
  const fields = new Map<string, SnapshotField>();
  for (const { source, observedAt, seq, ...value } of items) {
    const name = `items.${value.id}`;
    fields.set(fields.has(name) ? `${name}#${seq}` : name, { value, source, observedAt, seq });
  }
  return Object.fromEntries(fields);
}

function marginFields(world: World, mandate: Mandate, own: (value: unknown) => SnapshotField): Record<string, SnapshotField> {
  const margin = marginSummaryOf(world, mandate);
  return {
    grossExposure: own(margin?.grossExposure ?? null),
    leverage: own(margin?.leverage ?? null),
    marginUsed: own(margin?.marginUsed ?? null),
    ...perSymbol("liquidationPrices", margin?.liquidationPrices ?? {}, own),
  };
}

/** A world as named fields, each with its source, time and sequence. The names are those that `changed` uses. */
export function layersOf(world: World, mandate: Mandate, remembered: ContextItem[] = []): Snapshot["layers"] {
  const { portfolio, venue, stamps } = world;
  const own = (value: unknown): SnapshotField => field(value, "gate", stamps.gate);
  const held = (value: unknown): SnapshotField => field(value, `${venue.name} portfolio`, stamps.portfolio);
  const known = (value: unknown): unknown => (portfolio.readable ? value : null);
  const listed = (value: unknown): SnapshotField => field(value, `${venue.name} venue`, stamps.market);
  const { version, groups } = world.mandate;
  const latches = [
    ...(world.mandate.dailyLossLatched ? ["daily_loss"] : []),
    ...(world.mandate.drawdownLatched ? ["drawdown"] : []),
    ...(groups?.some(({ dailyLoss }) => dailyLoss?.latched) ? ["group_daily_loss"] : []),
    ...(groups?.some(({ drawdown }) => drawdown?.latched) ? ["group_drawdown"] : []),
  ];
  return {
    mandate: {
      mandate: field({ version, ...mandate }, "mandate", { observedAt: stamps.mandateAt, seq: version }),
      halt: own(world.mandate.halt),
      latches: own(latches),
      ...(groups && { groups: own(groups) }),
    },
    market: perSymbol("quotes", world.market.quotes, (quote, symbol) =>
      field(quote, `${venue.name} quotes`, stamps.quotes[symbol]),
    ),
    portfolio: {
      reconciliation: own(portfolio.readable ? portfolio.agreement : "unavailable"),
      ...(venue.leverage === undefined ? { cash: held(known(portfolio.cash)) } : marginFields(world, mandate, own)),
      available: own(known(text(availableOf(world, mandate)))),
      equity: own(known(text(equityOf(world, mandate)))),
      ...perSymbol("positions", portfolio.positions, ({ qty }) => held(qty)),
      holdings: own(portfolio.holdings),
      cooldowns: own(cooldownsOf(world, mandate)),
    },
    venue: {
      market: listed(venue.market),
      orders: own(venue.orders),
      legs: listed(venue.legs),
      ...perSymbol("tradable", venue.instruments, ({ halted }) => listed(!halted)),
      ...perSymbol("step", venue.instruments, ({ step }) => listed(step)),
    },
    memory: memoryLayerOf(remembered),
  };
}

/** What an agent is given. */
export function describeSnapshot(
  id: string,
  state: AccountState,
  world: World,
  past: PastFacts,
  memory: ContextMemory,
): Snapshot {
  const mandate = state.mandate.rules;
  const { status, codes } = healthOf(world, mandate);
  const { readable, cash, holdings } = world.portfolio;
  const [equity, grossExposure] = [equityOf(world, mandate), grossExposureOf(world, mandate)];
  const margin = marginSummaryOf(world, mandate);
  const figures = {
    account: state.config.id,
    evidence: state.config.evidence,
    cutoff: cutoffOf(world),
    mandateVersion: world.mandate.version,
    status,
    codes,
    cash: readable ? cash : null,
    available: readable ? text(availableOf(world, mandate)) : null,
    equity: readable ? text(equity) : null,
    grossExposure: readable ? text(grossExposure) : null,
    leverage: readable ? leverageIn(grossExposure, equity) : null,
    marginUsed: margin?.marginUsed ?? null,
    liquidationPrices: margin?.liquidationPrices ?? {},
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
    layers: layersOf(world, mandate, memory.items ?? []),
    context: contextOf(figures, world, mandate, memory),
  };
}
