import { z } from "zod";
import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { dec } from "@/lib/core/decimal";
import { accountIdSchema } from "@/lib/core/names";
import type { TradeFilter } from "@/lib/core/trade";
import { eachTrade, listResults, listTrades } from "@/lib/features/history";
import { type Affect, AffectAccumulator } from "./affective";
import { withImportedBeliefs } from "./imported-beliefs";
import { LayerAccumulator, type Layers, memoryLayersOf } from "./layers";

export type LayerScope = Pick<TradeFilter, "account" | "symbol" | "strategy" | "to" | "knownBySeq">;

/** Bounds the work of a call that shares the gate's thread. */
export const RECENT_TRADES = 2000;

/** Over every trade in scope. */
export async function readLayers(db: Database, scope: LayerScope): Promise<Layers> {
  const accumulator = new LayerAccumulator();
  for await (const trade of eachTrade(db, scope)) accumulator.add(trade);
  const layers = accumulator.layers();
  return { ...layers, semantic: await withImportedBeliefs(db, scope, layers.semantic) };
}

/** Over the newest 2,000 trades in scope. */
export async function readRecentLayers(db: Database, scope: LayerScope): Promise<Layers> {
  return memoryLayersOf((await listTrades(db, { ...scope, newestFirst: true, limit: RECENT_TRADES })).toReversed());
}

/** Two figures of `readRecentLayers`, without the cost of the rest. */
export async function readRecentMood(db: Database, scope: LayerScope): Promise<Pick<Affect, "drawdown" | "consecutiveLosses">> {
  const accumulator = new AffectAccumulator();
  for (const result of await listResults(db, scope, RECENT_TRADES)) accumulator.add(result, dec(result.net), null);
  const { drawdown, consecutiveLosses } = accumulator.affect();
  return { drawdown, consecutiveLosses };
}

const PAIRINGS_SHOWN = 50;

export const layersAddressSchema = z.object({ account: accountIdSchema.optional() });

export async function readAccountLayers(db: Database, actor: Actor, { account }: { account: string }) {
  authorize(actor, "read", account);
  const layers = await readLayers(db, { account });
  return {
    ...layers,
    semantic: layers.semantic.slice(0, PAIRINGS_SHOWN),
    procedural: layers.procedural.slice(0, PAIRINGS_SHOWN),
    /** How many pairs of strategy and symbol there are. Only the most traded are listed. */
    pairings: layers.semantic.length,
  };
}

export type AccountLayers = Awaited<ReturnType<typeof readAccountLayers>>;
