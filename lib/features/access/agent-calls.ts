import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { eventPages, findEventHeaders } from "@/db/log";
import { decisions } from "@/db/schema";
import { type Actor, authorize, COMMAND_LINE } from "@/lib/core/actor";
import type { LogEvent } from "@/lib/core/events/events";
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
const EVENTS_PER_PAGE = 50;
const CALL_TYPES = [
  "snapshot.taken",
  "decision.proposed",
  "reading.shown",
  "call.refused",
  "memory.recorded",
  "memory.recalled",
  "claims.delivered",
] as const;
type CallEvent = LogEvent<(typeof CALL_TYPES)[number]>;

/** Null for an event that another call recorded on its way: a claim's item, or a snapshot made of a proxy's readings. */
function callOf({ type, body }: CallEvent): string | null {
  if (type === "snapshot.taken") return body.readings ? null : "snapshot";
  if (type === "memory.recorded") return body.receiver ? null : "remember";
  if (type === "decision.proposed") return body.kind === "evaluation" ? "evaluate" : "propose";
  if (type === "memory.recalled") return "recall";
  return type === "claims.delivered" ? "claims" : body.tool;
}

/** An account's latest calls by agents, newest first. A user's name has an @, which no key's can. */
export async function listAgentCalls(
  db: Database,
  actor: Actor,
  { account }: z.output<typeof agentCallsSchema>,
): Promise<AgentCall[]> {
  authorize(actor, "read", account);
  const [tooOld] = await findEventHeaders(db, { account, newestFirst: true, limit: 1, offset: EVENTS_SEARCHED });
  const searched = { account, types: CALL_TYPES, afterSeq: tooOld?.seq, newestFirst: true };
  const calls: AgentCall[] = [];
  for await (const page of eventPages(db, searched, EVENTS_PER_PAGE)) {
    for (const event of page) {
      const { seq, at, type, body } = event;
      const call = callOf(event);
      const agent = "agent" in body ? body.agent : body.by;
      if (call === null || agent.includes("@") || agent === COMMAND_LINE.name) continue;
      const columns = { decisionId: decisions.id, verdict: decisions.verdict, summary: decisions.summary };
      const decision = await db.orm.select(columns).from(decisions).where(eq(decisions.seq, seq)).get();
      const refusal = type === "call.refused" ? body.reason : null;
      calls.push({ seq, at, agent, call, refusal, decisionId: null, verdict: null, summary: null, ...decision });
      if (calls.length === CALLS_SHOWN) return calls;
    }
  }
  return calls;
}
