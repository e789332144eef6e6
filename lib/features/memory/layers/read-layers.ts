import type { Database } from "@/db/database";
import { dec } from "@/lib/core/decimal";
import type { TradeFilter } from "@/lib/core/trade";
import { eachTrade, listResults, listTrades } from "@/lib/features/history";
import { type Affect, Temper } from "./affective";
import { withImportedBeliefs } from "./imported-beliefs";
import { LayerFold, type Layers, layersOf } from "./layers";

export type LayerScope = Pick<TradeFilter, "account" | "symbol" | "strategy" | "to" | "knownBySeq">;

/** Bounds the work of a call that shares the gate's thread. */
export const RECENT_TRADES = 2000;

/** Over every trade in scope. */
export async function readLayers(db: Database, scope: LayerScope): Promise<Layers> {
  const fold = new LayerFold();
  for await (const trade of eachTrade(db, scope)) fold.add(trade);
  const layers = fold.layers();
  return { ...layers, semantic: await withImportedBeliefs(db, scope, layers.semantic) };
}

/** Over the newest 2,000 trades in scope. */
export async function readRecentLayers(db: Database, scope: LayerScope): Promise<Layers> {
  return layersOf((await listTrades(db, { ...scope, newestFirst: true, limit: RECENT_TRADES })).toReversed());
}

/** Two figures of `readRecentLayers`, without the cost of the rest. */
export async function readRecentMood(db: Database, scope: LayerScope): Promise<Pick<Affect, "drawdown" | "consecutiveLosses">> {
  const temper = new Temper();
  for (const result of await listResults(db, scope, RECENT_TRADES)) temper.add(result, dec(result.net), null);
  const { drawdown, consecutiveLosses } = temper.affect();
  return { drawdown, consecutiveLosses };
}
