import { setImmediate as nextTurn } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import { build, isConflict, type Reader } from "@/db/database";
import { raisedAlerts } from "@/db/schema";
import type { Store } from "@/db/store";
import type { AlertEvents } from "@/lib/core/events/alerts";
import type { NewEvent } from "@/lib/core/events/events";

/** Something that is so now. It is told of once, and again only after a pass has found it gone. */
export interface Alert {
  /** Unique within its subject. */
  name: string;
  /** Null where it only goes on standing, and would not be raised anew. */
  event: NewEvent<keyof AlertEvents> | null;
}

export interface Subject {
  key: string;
  /** Whose log the events go in. */
  account: string | null;
}

/** The names of the alerts that stand, by their subject's key. */
export async function readRaised(db: Reader): Promise<Map<string, Set<string>>> {
  const raised = new Map<string, Set<string>>();
  for (const { subject, name } of await db.orm.select().from(raisedAlerts)) {
    raised.set(subject, (raised.get(subject) ?? new Set<string>()).add(name));
  }
  return raised;
}

/** Raises the alerts that are new, and forgets those that are gone. Read `raised` before whatever `alerts` rest on. */
export async function settleAlerts(
  store: Store,
  { key: subject, account }: Subject,
  alerts: readonly Alert[],
  raised: ReadonlySet<string> = new Set(),
): Promise<void> {
  for (const { name, event } of alerts) {
    if (!event || raised.has(name)) continue;
    await store.appendAlert(account, event, [build.insert(raisedAlerts).values({ subject, name })]).catch((error: unknown) => {
      if (!isConflict(error)) throw error;
    });
  }
  const gone = [...raised].filter((name) => !alerts.some((alert) => alert.name === name));
  if (gone.length === 0) return;
  await nextTurn();
  await store.db.commit(
    gone.map((name) => build.delete(raisedAlerts).where(and(eq(raisedAlerts.subject, subject), eq(raisedAlerts.name, name)))),
  );
}
