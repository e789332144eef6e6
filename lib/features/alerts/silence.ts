import { setImmediate as nextTurn } from "node:timers/promises";
import { and, lte, max, not } from "drizzle-orm";
import { UNWATCHED_AFTER_SECONDS } from "@/db/background";
import { build, type Database } from "@/db/database";
import { among } from "@/db/filters";
import { lastCalls, silences } from "@/db/schema";
import { newEvent } from "@/lib/core/events/events";
import type { AccountState } from "@/lib/core/state/account-state";
import { type IsoTime, msOf, SECOND_MS } from "@/lib/core/time";
import type { Alert } from "./alert";
import { credibleUntil } from "./last-calls";

type Silence = typeof silences.$inferSelect;

/** One statement for every account, since it runs each second. */
const STORE_COUNTS = `
  INSERT OR REPLACE INTO silences (account, last_call_at, open_ms, counted_to)
  SELECT value ->> 0, value ->> 1, value ->> 2, ? FROM json_each(?)`;

/** When the market opened, or null if it is not known to be open. An account that only judges keeps no hours. */
function openSince({ config, feed }: AccountState): IsoTime | null {
  return config.judgeOnly || feed.market === "open" ? feed.marketSince : null;
}

/** Adds the open time since the last count. No agent can call a server that is down, so a long gap between counts is left out. */
function countOn(state: AccountState, earlier: Silence | undefined, lastCallAt: IsoTime, now: IsoTime): Silence {
  const [opened, countedTo] = [openSince(state), earlier?.countedTo ?? now];
  const wasWatched = msOf(now) - msOf(countedTo) <= UNWATCHED_AFTER_SECONDS * SECOND_MS;
  const fromMs = opened && wasWatched ? Math.max(...[opened, countedTo, lastCallAt || countedTo].map(msOf)) : msOf(now);
  const beforeMs = earlier?.lastCallAt === lastCallAt ? earlier.openMs : 0;
  return { account: state.config.id, lastCallAt, openMs: beforeMs + Math.max(0, msOf(now) - fromMs), countedTo: now };
}

/** Counts each account's silence up to now, and gives its alert. Any agent's call to the account ends a silence. */
export async function silenceAlerts(db: Database, states: readonly AccountState[], now: IsoTime): Promise<Map<string, Alert>> {
  const watched = states.filter(({ mandate }) => mandate.rules.maxSilenceSeconds !== undefined);
  const earlier = new Map((await db.orm.select().from(silences)).map((row) => [row.account, row]));
  if (watched.length + earlier.size === 0) return new Map();
  const ids = watched.map(({ config }) => config.id);
  await nextTurn();
  // Beside max(), SQLite takes `agent` from the row that has it.
  const latest = await db.orm
    .select({ account: lastCalls.account, agent: lastCalls.agent, at: max(lastCalls.at) })
    .from(lastCalls)
    .where(and(among(lastCalls.account, ids), lte(lastCalls.at, credibleUntil(now))))
    .groupBy(lastCalls.account);
  const calls = new Map(latest.map(({ account, agent, at }) => [account, { agent, at: at ?? "" }]));

  await nextTurn();
  const alerts = new Map<string, Alert>();
  const counts = watched.map((state) => {
    const [{ id }, seconds = 0] = [state.config, state.mandate.rules.maxSilenceSeconds];
    const lastCall = calls.get(id) ?? null;
    const silence = countOn(state, earlier.get(id), lastCall?.at ?? "", now);
    const isSilent = silence.openMs >= seconds * SECOND_MS && openSince(state) !== null;
    const event = isSilent ? newEvent("agent.silent", now, { seconds, lastCall }) : null;
    alerts.set(id, { name: `silent since ${silence.lastCallAt}`, event });
    return [id, silence.lastCallAt, silence.openMs];
  });
  await nextTurn();
  await db.commit([
    { sql: STORE_COUNTS, args: [now, JSON.stringify(counts)] },
    build.delete(silences).where(not(among(silences.account, ids))),
  ]);
  return alerts;
}
