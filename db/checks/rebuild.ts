import { readContent } from "@/db/contents";
import { type Database, isConflict } from "@/db/database";
import { accountRow, projectEvent } from "@/db/views/project";
import { applyEvent } from "@/lib/core/account/apply";
import { isRefusal, messageOf } from "@/lib/core/errors";
import type { LogEvent, NewEvent } from "@/lib/core/events/events";
import type { Mandate } from "@/lib/core/rules";
import type { AccountState } from "@/lib/core/state/account-state";
import { walkChain } from "./chain";
import { checkNamedContentsExist } from "./contents";
import type { Findings } from "./findings";

/**
 * Checks the log up to `headSeq` and fills the scratch database's views from it. The rebuilding stops at the first
 * finding, since views of a damaged log would prove nothing. Returns the number of events.
 */
export async function rebuildViews(db: Database, scratch: Database, headSeq: number, findings: Findings): Promise<number> {
  const states = new Map<string, AccountState>();
  let count = 0;
  for await (const events of walkChain(db, headSeq, findings)) {
    count += events.length;
    if (findings.count === 0) await checkNamedContentsExist(db, events, findings);
    if (findings.count === 0) await replay(db, scratch, events, states, findings);
  }
  await scratch.commit([...states.values()].map(accountRow));
  return count;
}

async function replay(
  db: Database,
  scratch: Database,
  events: readonly LogEvent[],
  states: Map<string, AccountState>,
  findings: Findings,
): Promise<void> {
  let seq = 0;
  try {
    for (const event of events) {
      seq = event.seq;
      if (event.account === null) continue;
      const state = applyEvent(states.get(event.account) ?? null, await withMandate(db, event));
      if (state) states.set(event.account, state);
    }
    await scratch.commit(events.flatMap(projectEvent));
  } catch (error) {
    if (isRefusal(error, "storage_unavailable")) throw error;
    const place = isConflict(error) ? `Events ${events[0]?.seq} to ${seq}` : `Event ${seq}`;
    findings.add({ kind: "log", fault: "unreadable", seq, message: `${place}: cannot be replayed (${messageOf(error)}).` });
  }
}

async function withMandate(db: Database, event: LogEvent): Promise<NewEvent> {
  return event.type === "mandate.set" ? { ...event, mandate: await readContent<Mandate>(db, event.body.hash) } : event;
}
