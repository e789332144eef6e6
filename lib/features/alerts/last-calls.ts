import { desc, eq } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { withinReach } from "@/db/filters";
import { accounts, lastCalls } from "@/db/schema";
import { type Actor, authorize, onlyAccountOf, reaches } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { Gate } from "@/lib/gate/gate";

/** Local agents choose their own names, so there could be any number of them. */
const AGENTS_KEPT = 20;
/** A call that is dated further ahead than this was made before the clock was set back. */
const MOST_SECONDS_AHEAD = 60;

export const credibleUntil = (now: IsoTime): IsoTime => plusSeconds(now, MOST_SECONDS_AHEAD);

/** Notes a call, if it is an agent's. It costs no write: `storeCalls` stores them together. */
export function noteCall(gate: Gate, actor: Actor, account = onlyAccountOf(actor)): void {
  if (actor.role !== "agent" || account === undefined || !reaches(actor, account)) return;
  gate.unstoredCalls.set(`${account} ${actor.name}`, { account, agent: actor.name, at: gate.now() });
}

// Each of these takes its rows as JSON, since a statement for each of 1,000 accounts would hold up the gate's thread.

/** A call may name an account that does not exist, and another server may have stored a later one. */
const KEEP_CALLS = `
  INSERT INTO last_calls (account, agent, at)
  SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?) WHERE value ->> 0 IN (SELECT id FROM accounts)
  ON CONFLICT (account, agent) DO UPDATE SET at = excluded.at WHERE at < excluded.at OR at > ?`;

const FORGET_OLD_AGENTS = `
  DELETE FROM last_calls WHERE (account, agent) IN (
    SELECT account, agent FROM (
      SELECT account, agent, row_number() OVER (PARTITION BY account ORDER BY at DESC) AS place
      FROM last_calls WHERE account IN (SELECT value ->> 0 FROM json_each(?))
    ) WHERE place > ${AGENTS_KEPT}
  )`;

/** Stores the calls that this process has noted, in one commit. If it fails, they wait for the next. */
export async function storeCalls({ unstoredCalls, store, now }: Gate): Promise<void> {
  const noted = [...unstoredCalls];
  if (noted.length === 0) return;
  const calls = JSON.stringify(noted.map(([, { account, agent, at }]) => [account, agent, at]));
  await store.db.commit([
    { sql: KEEP_CALLS, args: [calls, credibleUntil(now())] },
    { sql: FORGET_OLD_AGENTS, args: [calls] },
  ]);
  for (const [key, call] of noted) if (unstoredCalls.get(key) === call) unstoredCalls.delete(key);
}

export interface LastCall {
  account: string;
  evidence: EvidenceLevel;
  agent: string;
  at: IsoTime;
}

/** Each agent's last call to each account within reach, or to the one asked for. By account, and newest first. */
export async function listLastCalls(db: Reader, actor: Actor, { account }: { account?: string } = {}): Promise<LastCall[]> {
  authorize(actor, "read", account);
  return db.orm
    .select({ account: lastCalls.account, evidence: accounts.evidence, agent: lastCalls.agent, at: lastCalls.at })
    .from(lastCalls)
    .innerJoin(accounts, eq(accounts.id, lastCalls.account))
    .where(withinReach(actor, lastCalls.account, account))
    .orderBy(lastCalls.account, desc(lastCalls.at));
}
