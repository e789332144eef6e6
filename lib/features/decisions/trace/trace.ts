import { and, asc, desc, eq, gt, inArray, lt } from "drizzle-orm";
import type { Database } from "@/db/database";
import { type DecisionRecord, loadPolicyInput } from "@/db/decision-record";
import { accounts, decisions, mandates } from "@/db/schema";
import { firstCloseIn } from "@/lib/core/account/short-closes";
import type { Actor } from "@/lib/core/actor";
import { decisionIdFor } from "@/lib/core/decision-id";
import type { BodyOf, Proposed } from "@/lib/core/events/events";
import { sameJson } from "@/lib/core/json-patch";
import type { Snapshot, SnapshotField } from "@/lib/core/messages/decisions";
import { decisionIdIn, type OrderStatus } from "@/lib/core/order";
import { layersOf } from "@/lib/core/snapshot/describe";
import { cutoffOf } from "@/lib/core/world/world";
import { loadTraceMemory } from "@/lib/features/memory";
import { loadJudgedGroups } from "./group-figures";
import { outlineModel } from "./model-text";
import { findReadableDecision } from "./readable-decision";
import { loadReadings } from "./readings";

/** One field of the account's state, as the agent saw it and as policy saw it. Null where a side lacks it. */
export interface StateRow {
  key: string;
  seen: SnapshotField | null;
  now: SnapshotField | null;
  changed: boolean;
}

const fieldsOf = (layers: Snapshot["layers"]): Record<string, SnapshotField> => Object.assign({}, ...Object.values(layers));

function compare(seen: Record<string, SnapshotField> | null, now: Record<string, SnapshotField>, changed: string[]): StateRow[] {
  return Object.keys({ ...now, ...seen }).map((key) => {
    const [before = null, after = null] = [seen?.[key], now[key]];
    // A field on one side only may simply not have been read, so there the recorded difference decides.
    // The room in a group moves with every member's prices, and has a section of its own.
    const differs = key !== "groups" && before !== null && after !== null && !sameJson(before.value, after.value);
    // A liquidation price is absent where there is none.
    const cameOrWent = key.startsWith("liquidationPrices.") && seen !== null && !(before && after);
    return { key, seen: before, now: after, changed: differs || cameOrWent || changed.includes(key) };
  });
}

async function loadJudging(db: Database, actor: Actor, proposed: Proposed, judged: BodyOf<"decision.judged">) {
  const { seen, now, mandate } = await loadPolicyInput(db, proposed, judged);
  return {
    judged,
    /** The cutoff of the snapshot seen; null if there was none. */
    seenAt: seen && cutoffOf(seen.world),
    seenMandateVersion: seen?.world.mandate.version ?? null,
    state: compare(seen && fieldsOf(layersOf(seen.world, seen.mandate)), fieldsOf(layersOf(now, mandate)), judged.changed),
    groups: await loadJudgedGroups(db, actor, now, proposed.action),
  };
}

/** One run of policy, with the state that it ran on. */
export type Judging = Awaited<ReturnType<typeof loadJudging>>;

async function neighbourOf(db: Database, { account, events }: DecisionRecord, side: "previous" | "next"): Promise<string | null> {
  const [beyond, nearestFirst] = side === "next" ? [gt, asc] : [lt, desc];
  const [row] = await db.orm
    .select({ id: decisions.id })
    .from(decisions)
    .where(and(eq(decisions.account, account), beyond(decisions.seq, events[0]?.seq ?? 0)))
    .orderBy(nearestFirst(decisions.seq))
    .limit(1);
  return row?.id ?? null;
}

async function targetOf(db: Database, { judged }: DecisionRecord): Promise<{ id: string; status: OrderStatus | null } | null> {
  const id = decisionIdIn(judged.circumstances.past.target?.clientOrderId ?? null);
  if (!id) return null;
  const [row] = await db.orm
    .select({ id: decisions.id, status: decisions.orderStatus })
    .from(decisions)
    .where(eq(decisions.id, id));
  return row ?? null;
}

async function closesBeside(db: Database, { account, proposed, order }: DecisionRecord) {
  const [first, next] = [firstCloseIn(proposed.requestId), order?.rest && decisionIdFor(account, order.rest.requestId)];
  async function ifStored(id: string | undefined): Promise<string | null> {
    if (!id) return null;
    const where = and(eq(decisions.id, id), eq(decisions.account, account));
    return (await db.orm.select({ id: decisions.id }).from(decisions).where(where))[0]?.id ?? null;
  }
  return { first: await ifStored(first), next: await ifStored(next) };
}

/** Null for a decision that does not exist and for one outside the actor's accounts alike. */
export async function readTrace(db: Database, actor: Actor, { id }: { id: string }) {
  const record = await findReadableDecision(db, actor, id);
  if (!record) return null;

  const [first, ...later] = await Promise.all(
    record.events
      .filter((event) => event.type === "decision.judged")
      .map(({ body }) => loadJudging(db, actor, record.proposed, body)),
  );
  const [account] = await db.orm.select({ state: accounts.state }).from(accounts).where(eq(accounts.id, record.account));
  if (!account || !first) return null;
  const versions = [first, ...later].flatMap(({ judged, seenMandateVersion }) => [
    judged.mandateVersion,
    seenMandateVersion ?? judged.mandateVersion,
  ]);
  return {
    record,
    config: account.state.config,
    /** Every version that the agent saw or that judged it, oldest first: usually one. */
    mandates: await db.orm
      .select()
      .from(mandates)
      .where(and(eq(mandates.account, record.account), inArray(mandates.version, versions)))
      .orderBy(mandates.version),
    /** The proposal's, then those of approvals and retries. */
    judgings: [first, ...later] satisfies [Judging, ...Judging[]],
    model: await outlineModel(db, record.proposed.model),
    memory: await loadTraceMemory(db, actor, record),
    readings: await loadReadings(db, record),
    /** The ids of the account's decisions just before and just after this one. */
    previous: await neighbourOf(db, record, "previous"),
    next: await neighbourOf(db, record, "next"),
    /** For a cancel: the order that it names, as it stands now. */
    target: await targetOf(db, record),
    /** For a close that was cut short: the ids of the decision that began it, and of the one that goes on from this. */
    closes: await closesBeside(db, record),
  };
}

export type Trace = NonNullable<Awaited<ReturnType<typeof readTrace>>>;
