import { and, eq, inArray } from "drizzle-orm";
import type { Database } from "@/db/database";
import { type DecisionRecord, loadDecisionRecord, loadPolicyInput } from "@/db/decision-record";
import { accounts, mandates } from "@/db/schema/views";
import type { AccountConfig } from "@/lib/core/account/config";
import type { AccountState } from "@/lib/core/account/state";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { sameJson } from "@/lib/core/json-patch";
import type { Field, Snapshot } from "@/lib/core/messages";
import { layersOf } from "@/lib/core/snapshot/layers";
import { cutoffOf } from "@/lib/core/snapshot/world";
import type { IsoTime } from "@/lib/core/time";

/** One field of the account's state, as the agent saw it and as policy saw it. Null where a side lacks it. */
export interface StateRow {
  key: string;
  seen: Field | null;
  now: Field | null;
  changed: boolean;
}

export interface Trace {
  record: DecisionRecord;
  config: AccountConfig;
  /** The version that the agent saw and the one that judged it, oldest first: usually one and the same. */
  mandates: (typeof mandates.$inferSelect)[];
  /** The cutoff of the snapshot seen; null if there was none. */
  seenAt: IsoTime | null;
  state: StateRow[];
}

const fieldsOf = (layers: Snapshot["layers"]): Record<string, Field> => Object.assign({}, ...Object.values(layers));

function compare(seen: Record<string, Field> | null, now: Record<string, Field>, changed: string[]): StateRow[] {
  return Object.keys({ ...now, ...seen }).map((key) => {
    const [before = null, after = null] = [seen?.[key], now[key]];
    // A field on one side only may simply not have been read, so there the recorded difference decides.
    const differs = before !== null && after !== null && !sameJson(before.value, after.value);
    return { key, seen: before, now: after, changed: differs || changed.includes(key) };
  });
}

/** Null for a decision that does not exist and for one outside the actor's accounts alike. */
export async function readTrace(db: Database, actor: Actor, { id }: { id: string }): Promise<Trace | null> {
  authorize(actor, "read");
  const record = await loadDecisionRecord(db, id);
  if (!record || !reaches(actor, record.account)) return null;

  const { seen, now, mandate } = await loadPolicyInput(db, record.proposed, record.judged);
  const [account] = await db.orm.select({ state: accounts.state }).from(accounts).where(eq(accounts.id, record.account));
  if (!account) return null;
  const versions = [now.mandate.version, (seen?.world ?? now).mandate.version];
  return {
    record,
    config: (JSON.parse(account.state) as AccountState).config,
    mandates: await db.orm
      .select()
      .from(mandates)
      .where(and(eq(mandates.account, record.account), inArray(mandates.version, versions)))
      .orderBy(mandates.version),
    seenAt: seen && cutoffOf(seen.world),
    state: compare(seen && fieldsOf(layersOf(seen.world, seen.mandate)), fieldsOf(layersOf(now, mandate)), record.judged.changed),
  };
}
