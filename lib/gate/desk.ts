import type { Database } from "@/db/database";
import { openDatabase } from "@/db/open";
import { openStore, type Store } from "@/db/store";
import type { Clock } from "@/lib/core/time";
import { createVenueDirectory } from "@/lib/venues/directory";
import { createPaperExchange, type PaperExchange } from "@/lib/venues/paper";
import { createGate, type Gate } from "./gate";

export interface DeskOptions {
  clock: Clock;
  publicUrl: () => string;
  equityIntervalMs?: number;
  onError?: Parameters<typeof createGate>[0]["onError"];
}

/** A database with the store, the gate and the paper exchange over it. */
export interface Desk {
  db: Database;
  store: Store;
  gate: Gate;
  paper: PaperExchange;
  /** Waits for work in flight, then closes the database. */
  close(): Promise<void>;
}

export function deskOver(db: Database, { clock, publicUrl, equityIntervalMs, onError }: DeskOptions): Desk {
  const store = openStore(db, clock);
  const paper = createPaperExchange(db, clock);
  const gate = createGate({ store, clock, venues: createVenueDirectory({ paper }), publicUrl, equityIntervalMs, onError });
  async function close(): Promise<void> {
    await gate.idle();
    await store.idle();
    db.close();
  }
  return { db, store, gate, paper, close };
}

export async function openDesk(options: DeskOptions & { location: string; authToken?: string }): Promise<Desk> {
  return deskOver(await openDatabase(options.location, { authToken: options.authToken }), options);
}
