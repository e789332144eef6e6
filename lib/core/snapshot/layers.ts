import type { ContextItem } from "@/lib/core/memory/context";
import { text } from "../decimal";
import type { Field, Snapshot } from "../messages/decisions";
import type { Mandate } from "../rules";
import type { Stamp } from "../venue-read";
import { availableOf, cooldownsOf, equityOf } from "../world/figures";
import type { World } from "../world/world";

function field(value: unknown, source: string, stamp: Stamp | null | undefined): Field {
  return { value, source, observedAt: stamp?.observedAt ?? null, seq: stamp?.seq ?? null };
}

function perSymbol<Value>(
  prefix: string,
  values: Record<string, Value>,
  make: (value: Value, symbol: string) => Field,
): Record<string, Field> {
  return Object.fromEntries(Object.entries(values).map(([symbol, value]) => [`${prefix}.${symbol}`, make(value, symbol)]));
}

/** An account's item and an unbound one may share an id, so the second of them is told apart by its `seq`. */
export function memoryLayerOf(items: ContextItem[]): Record<string, Field> {
  const fields = new Map<string, Field>();
  for (const { source, observedAt, seq, ...value } of items) {
    const name = `items.${value.id}`;
    fields.set(fields.has(name) ? `${name}#${seq}` : name, { value, source, observedAt, seq });
  }
  return Object.fromEntries(fields);
}

/** A world as named fields, each with its source, time and sequence. The names are those that `changed` uses. */
export function layersOf(world: World, mandate: Mandate, remembered: ContextItem[] = []): Snapshot["layers"] {
  const { portfolio, venue, stamps } = world;
  const own = (value: unknown): Field => field(value, "gate", stamps.gate);
  const held = (value: unknown): Field => field(value, `${venue.name} portfolio`, stamps.portfolio);
  const known = (value: unknown): unknown => (portfolio.readable ? value : null);
  const listed = (value: unknown): Field => field(value, `${venue.name} venue`, stamps.market);
  const latches = [
    ...(world.mandate.dailyLossLatched ? ["daily_loss"] : []),
    ...(world.mandate.drawdownLatched ? ["drawdown"] : []),
  ];
  const { version } = world.mandate;
  return {
    mandate: {
      mandate: field({ version, ...mandate }, "mandate", { observedAt: stamps.mandateAt, seq: version }),
      halt: own(world.mandate.halt),
      latches: own(latches),
    },
    market: perSymbol("quotes", world.market.quotes, (quote, symbol) =>
      field(quote, `${venue.name} quotes`, stamps.quotes[symbol]),
    ),
    portfolio: {
      reconciliation: own(portfolio.readable ? portfolio.agreement : "unavailable"),
      cash: held(known(portfolio.cash)),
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
