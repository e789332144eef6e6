import type { Database } from "@/db/database";
import { openDatabase } from "@/db/open";
import { openStore, type Store } from "@/db/store";
import type { Clock } from "@/lib/core/time";
import type { Embedder } from "@/lib/core/memory/embedder";
import type { MarketConditions } from "@/lib/core/memory/market-conditions";
import type { Environment } from "@/lib/venues/alpaca/credentials";
import { createVenueDirectory } from "@/lib/venues/directory";
import { createPaperExchange, type PaperExchange } from "@/lib/venues/paper";
import type { VenueDirectory } from "@/lib/venues/venue";
import { createGate, type Gate } from "./gate";

export interface DeskOptions {
  clock: Clock;
  publicUrl: () => string;
  equityIntervalMs?: number;
  embedder?: Embedder | null;
  conditions?: MarketConditions;
  onError?: Parameters<typeof createGate>[0]["onError"];
  /** Where brokers' keys are looked for. `process.env` by default. */
  env?: Environment;
  /** Consulted before the built-in venues, for tests and simulators. */
  venues?: VenueDirectory;
}

/** A database with the store, the gate and the paper exchange over it. */
export interface Desk {
  db: Database;
  store: Store;
  gate: Gate;
  paper: PaperExchange;
  env: Environment;
  /** Waits for work in flight, then closes the database. */
  close(): Promise<void>;
}

export function deskOver(db: Database, options: DeskOptions): Desk {
  const { clock, publicUrl, equityIntervalMs, embedder, conditions, onError, env = process.env } = options;
  const store = openStore(db, clock);
  const paper = createPaperExchange(db, clock);
  const builtIn = createVenueDirectory({ paper, db, clock, env, onError });
  const venues: VenueDirectory = (account) => options.venues?.(account) ?? builtIn(account);
  const gate = createGate({ store, clock, venues, publicUrl, equityIntervalMs, embedder, conditions, onError });
  async function close(): Promise<void> {
    await gate.idle();
    await store.idle();
    db.close();
  }
  return { db, store, gate, paper, env, close };
}

export async function openDesk(options: DeskOptions & { location: string; authToken?: string }): Promise<Desk> {
  return deskOver(await openDatabase(options.location, { authToken: options.authToken }), options);
}
