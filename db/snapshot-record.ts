import type { BodyOf } from "@/lib/core/events/events";
import type { Mandate } from "@/lib/core/rules";
import type { World } from "@/lib/core/world/world";
import { readContent } from "./contents";
import type { Database } from "./database";
import { eventOfSnapshot } from "./log";

export interface SnapshotRecord {
  account: string;
  seq: number;
  taken: BodyOf<"snapshot.taken">;
  world: World;
  mandate: Mandate;
}

export async function loadSnapshotRecord(db: Database, id: string): Promise<SnapshotRecord | null> {
  const event = await eventOfSnapshot(db, id);
  if (!event?.account) return null;
  const taken = event.body;
  const world: World = {
    mandate: await readContent(db, taken.layers.mandate),
    market: await readContent(db, taken.layers.market),
    portfolio: await readContent(db, taken.layers.portfolio),
    venue: await readContent(db, taken.layers.venue),
    stamps: taken.stamps,
  };
  return { account: event.account, seq: event.seq, taken, world, mandate: await readContent(db, world.mandate.hash) };
}
