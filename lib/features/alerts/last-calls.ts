import { and, desc, eq, gt, lt, notInArray, or, sql } from "drizzle-orm";
import { build, type Reader, type Statement } from "@/db/database";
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

/** A call may name an account that does not exist, and another server may have stored a later one. */
function keepCall({ account, agent, at }: typeof lastCalls.$inferInsert, now: IsoTime): Statement {
  return build
    .insert(lastCalls)
    .select(sql`SELECT ${accounts.id}, ${agent}, ${at} FROM ${accounts} WHERE ${eq(accounts.id, account)}`)
    .onConflictDoUpdate({
      target: [lastCalls.account, lastCalls.agent],
      set: { at },
      setWhere: or(lt(lastCalls.at, at), gt(lastCalls.at, credibleUntil(now))),
    });
}

function forgetOldAgents(account: string): Statement {
  const ofAccount = eq(lastCalls.account, account);
  const kept = build.select({ agent: lastCalls.agent }).from(lastCalls).where(ofAccount).orderBy(desc(lastCalls.at));
  return build.delete(lastCalls).where(and(ofAccount, notInArray(lastCalls.agent, kept.limit(AGENTS_KEPT))));
}

/** Stores the calls that this process has noted, in one commit. If it fails, they wait for the next. */
export async function storeCalls({ unstoredCalls, store, now }: Gate): Promise<void> {
  const noted = [...unstoredCalls];
  if (noted.length === 0) return;
  const called = new Set(noted.map(([, { account }]) => account));
  await store.db.commit([...noted.map(([, call]) => keepCall(call, now())), ...[...called].map(forgetOldAgents)]);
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
