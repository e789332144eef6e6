import { desc } from "drizzle-orm";
import type { Database } from "@/db/database";
import { timestamps } from "@/db/schema/timestamps";
import { type Actor, authorize } from "@/lib/core/actor";
import type { IsoTime } from "@/lib/core/time";
import { readBacklog } from "./backlog";
import { PRESET } from "./preset";
import { readAuthority, readFailure, type TimestampFailure } from "./stored";

export interface TimestampStatus {
  /** The authority's address; null while timestamping is off. */
  url: string | null;
  preset: { name: string; url: string };
  /** How many days have a token. */
  stamped: number;
  latest: { day: string; time: IsoTime; signer: string } | null;
  /** How many days have a root and no token. */
  backlog: number;
  oldestWaiting: string | null;
  failure: TimestampFailure | null;
}

export async function readTimestampStatus(db: Database): Promise<TimestampStatus> {
  const authority = await readAuthority(db);
  const backlog = await readBacklog(db);
  const { day, time, signer } = timestamps;
  const [latest = null] = await db.orm.select({ day, time, signer }).from(timestamps).orderBy(desc(day)).limit(1);
  return {
    url: authority?.url ?? null,
    preset: { name: PRESET.name, url: PRESET.url },
    stamped: await db.orm.$count(timestamps),
    latest,
    backlog: backlog.length,
    oldestWaiting: backlog.at(-1)?.day ?? null,
    failure: authority && backlog.length > 0 ? await readFailure(db, authority.seq) : null,
  };
}

export async function readTimestamps(db: Database, actor: Actor, _params: Record<string, never>): Promise<TimestampStatus> {
  authorize(actor, "read");
  return readTimestampStatus(db);
}
