import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";
import type { IsoTime } from "@/lib/core/time";
import { withinReach } from "@/lib/features/accounts";

export interface Silence {
  account: string;
  evidence: EvidenceLevel;
  /** The time of its last decision. */
  since: IsoTime;
  usualGapSeconds: number;
}

const RECENT_DECISIONS = 20;
const LEAST_DECISIONS = 8;
/** The longest recent gaps may be nights or outages, which are no part of the rhythm. */
const GAPS_IGNORED = 2;
const USUAL_GAPS_MISSED = 3;
const LEAST_SILENCE_SECONDS = 300;

const recentTimes = (limit: string): string =>
  `SELECT at FROM decisions WHERE account = accounts.id ORDER BY at DESC LIMIT ${limit}`;

/** Accounts whose agent has been quiet for far longer than is usual for it. Time before the market opened does not count. */
export function findSilences(db: Database, actor: Actor, now: IsoTime, limit: number): Promise<Silence[]> {
  const reach = withinReach(actor, "id");
  return db.all<Silence>(
    `WITH quiet AS MATERIALIZED (
       SELECT id AS account, evidence, (${recentTimes("1")}) AS since,
         unixepoch(?) - unixepoch(max((${recentTimes("1")}), state ->> '$.feed.marketSince')) AS seconds
       FROM accounts
       WHERE ${reach.sql} AND state ->> '$.feed.market' = 'open' AND state ->> '$.halt' IS NULL
         AND (${recentTimes(`1 OFFSET ${LEAST_DECISIONS - 1}`)}) IS NOT NULL
     ), paced AS MATERIALIZED (
       SELECT quiet.*, (
         SELECT unixepoch(at) - unixepoch(lag(at) OVER (ORDER BY at)) AS gap FROM (${recentTimes(`${RECENT_DECISIONS}`)})
         ORDER BY gap DESC LIMIT 1 OFFSET ${GAPS_IGNORED}
       ) AS usualGapSeconds
       FROM quiet JOIN accounts ON accounts.id = quiet.account WHERE seconds > ${LEAST_SILENCE_SECONDS}
     )
     SELECT account, evidence, since, usualGapSeconds FROM paced
     WHERE seconds > ${USUAL_GAPS_MISSED} * usualGapSeconds ORDER BY since DESC LIMIT ?`,
    [now, ...reach.args, limit],
  );
}
