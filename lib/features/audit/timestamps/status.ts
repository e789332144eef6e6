import type { Database } from "@/db/database";
import type { IsoTime } from "@/lib/core/time";
import { readBacklog } from "./backlog";
import { PRESET } from "./preset";
import { type Failure, readAuthority, readFailure } from "./stored";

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
  failure: Failure | null;
}

export async function readTimestampStatus(db: Database): Promise<TimestampStatus> {
  const authority = await readAuthority(db);
  const backlog = await readBacklog(db);
  return {
    url: authority?.url ?? null,
    preset: { name: PRESET.name, url: PRESET.url },
    stamped: (await db.get<{ days: number }>("SELECT count(*) AS days FROM timestamps"))?.days ?? 0,
    latest:
      (await db.get<TimestampStatus["latest"]>("SELECT day, time, signer FROM timestamps ORDER BY day DESC LIMIT 1")) ?? null,
    backlog: backlog.length,
    oldestWaiting: backlog.at(-1)?.day ?? null,
    failure: authority && backlog.length > 0 ? await readFailure(db, authority.seq) : null,
  };
}
