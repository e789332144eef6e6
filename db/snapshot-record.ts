import type { BodyOf } from "@/lib/core/events/events";
import type { Mandate } from "@/lib/core/rules";
import type { World } from "@/lib/core/world/world";
import { readContent } from "./contents";
import type { Database } from "./database";

export interface SnapshotRecord {
  account: string;
  seq: number;
  taken: BodyOf<"snapshot.taken">;
  world: World;
  mandate: Mandate;
}

export async function loadSnapshotRecord(db: Database, id: string): Promise<SnapshotRecord | null> {
  const row = await db.get<{ account: string; seq: number; body: string }>(
    "SELECT s.account, s.seq, e.body FROM snapshots s JOIN events e ON e.seq = s.seq WHERE s.id = ?",
    [id],
  );
  if (!row) return null;
  const taken = JSON.parse(row.body) as BodyOf<"snapshot.taken">;
  const world: World = {
    mandate: await readContent(db, taken.layers.mandate),
    market: await readContent(db, taken.layers.market),
    portfolio: await readContent(db, taken.layers.portfolio),
    venue: await readContent(db, taken.layers.venue),
    stamps: taken.stamps,
  };
  return { account: row.account, seq: row.seq, taken, world, mandate: await readContent(db, world.mandate.hash) };
}
