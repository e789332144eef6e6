import type { Database } from "@/db/database";
import type { TradeFilter } from "@/lib/core/trade";
import { eachTrade, listTrades } from "@/lib/history/trade-store";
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
