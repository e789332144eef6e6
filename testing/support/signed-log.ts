import { dirname } from "node:path";
import type { Database } from "@/db/database";
import { readEvents } from "@/db/log";
import { openStore, type Store } from "@/db/store";
import { newEvent } from "@/lib/core/events/events";
import { iso, type VirtualClock, virtualClock } from "@/lib/core/time";
import { openSigner, type Signer } from "@/lib/features/audit/signing/signing-key";
import { openForTest, temporaryPath } from "./database";

export interface SignedLog {
  db: Database;
  dataDir: string;
  clock: VirtualClock;
  store: Store;
  /** The first arguments of `sealDays`, `checkpointNow` and `rotateKey`. */
  signing: [Store, Signer, VirtualClock];
  add(count: number): Promise<void>;
  hashes(): Promise<string[]>;
}

/** An empty log on 2 March 2026, with its key in a file beside it. */
export async function openSignedLog(): Promise<SignedLog> {
  const databaseLocation = temporaryPath();
  const dataDir = dirname(databaseLocation);
  const db = await openForTest(databaseLocation);
  const clock = virtualClock(Date.parse("2026-03-02T15:00:00Z"));
  const store = openStore(db, clock);
  const filler = (_: unknown, index: number) => newEvent("user.enabled", iso(clock.nowMs()), { email: `${index}`, by: "test" });
  return {
    db,
    dataDir,
    clock,
    store,
    signing: [store, openSigner({ dataDir, databaseLocation }), clock],
    add: (count) => store.append(Array.from({ length: count }, filler)),
    hashes: async () => (await readEvents(db, 0, -1)).map(({ hash }) => hash),
  };
}
