import { dirname } from "node:path";
import { readEvents } from "@/db/log";
import { Store } from "@/db/store";
import { newEvent } from "@/lib/core/events/events";
import { iso, virtualClock } from "@/lib/core/time";
import { openSigner } from "@/lib/features/audit/signing/signing-key";
import { openForTest, temporaryPath } from "./database";

export type SignedLog = Awaited<ReturnType<typeof openSignedLog>>;

/** An empty log on 2 March 2026, with its key in a file beside it. */
export async function openSignedLog() {
  const databaseLocation = temporaryPath();
  const dataDir = dirname(databaseLocation);
  const db = await openForTest(databaseLocation);
  const clock = virtualClock(Date.parse("2026-03-02T15:00:00Z"));
  const store = new Store(db, clock);
  const filler = (_: unknown, index: number) => newEvent("user.enabled", iso(clock.nowMs()), { email: `${index}`, by: "test" });
  return {
    db,
    dataDir,
    clock,
    store,
    /** The first arguments of `sealDays`, `checkpointNow` and `rotateKey`. */
    signing: [store, openSigner({ dataDir, databaseLocation }), clock] as const,
    add: (count: number) => store.append(Array.from({ length: count }, filler)),
    hashes: async () => (await readEvents(db, 0, -1)).map(({ hash }) => hash),
  };
}
