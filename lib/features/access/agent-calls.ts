import { z } from "zod";
import type { Database } from "@/db/database";
import { type Actor, authorize, COMMAND_LINE } from "@/lib/core/actor";
import { accountIdSchema } from "@/lib/core/names";
import type { IsoTime } from "@/lib/core/time";
import type { Verdict } from "@/lib/core/verdict";

export const agentCallsSchema = z.strictObject({ account: accountIdSchema });

export interface AgentCall {
  seq: number;
  at: IsoTime;
  agent: string;
  /** One of the gate's verbs, or the name of a broker's tool. */
  call: string;
  decisionId: string | null;
  verdict: Verdict | null;
  summary: string | null;
  /** Why a proxy turned the call down. */
  refusal: string | null;
}

const CALLS_SHOWN = 5;
/** Keeps the poll cheap on an account that no agent has called for a long time. */
const EVENTS_SEARCHED = 5000;

/** An account's latest calls by agents, newest first. A user's name has an @, which no key's can. */
export async function listAgentCalls(
  db: Database,
  actor: Actor,
  { account }: z.output<typeof agentCallsSchema>,
): Promise<AgentCall[]> {
  authorize(actor, "read", account);
  return db.all<AgentCall>(
    `WITH calls AS (
       SELECT seq, at, type, decision_id, body ->> '$.tool' AS tool, coalesce(body ->> '$.agent', body ->> '$.by') AS caller,
         iif(type = 'call.refused', body ->> '$.reason', NULL) AS refusal
       FROM events
       WHERE account = ?
         AND seq > coalesce((SELECT seq FROM events WHERE account = ? ORDER BY seq DESC LIMIT 1 OFFSET ${EVENTS_SEARCHED}), 0)
         AND type IN ('snapshot.taken', 'decision.proposed', 'reading.shown', 'call.refused',
           'memory.recorded', 'memory.recalled', 'claims.delivered')
         AND caller NOT LIKE '%@%' AND caller <> ?
         AND (type <> 'memory.recorded' OR body ->> '$.receiver' IS NULL)
         AND body ->> '$.readings' IS NULL
       ORDER BY seq DESC LIMIT ${CALLS_SHOWN}
     )
     SELECT calls.seq, calls.at, caller AS agent, decisions.id AS decisionId, verdict, summary, refusal,
       CASE type
         WHEN 'snapshot.taken' THEN 'snapshot' WHEN 'reading.shown' THEN tool WHEN 'memory.recorded' THEN 'remember'
         WHEN 'memory.recalled' THEN 'recall' WHEN 'claims.delivered' THEN 'claims' WHEN 'call.refused' THEN tool
         ELSE iif(kind = 'evaluation', 'evaluate', 'propose')
       END AS call
     FROM calls LEFT JOIN decisions ON decisions.id = calls.decision_id ORDER BY calls.seq DESC`,
    [account, account, COMMAND_LINE.name],
  );
}
