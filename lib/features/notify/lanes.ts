import { setImmediate as nextTurn } from "node:timers/promises";
import { and, eq, gt, lte, max, ne, notExists, sql } from "drizzle-orm";
import { build, type Database, isConflict, type Statement } from "@/db/database";
import { findEventSpans, findEvents, readHead } from "@/db/log";
import { accounts, webhookLanes as lanes, preconditions, webhookDeliveries, webhooks } from "@/db/schema";
import type { EvidenceLevel } from "@/lib/core/names";
import { SECOND_MS } from "@/lib/core/time";
import type { Gate } from "@/lib/gate/gate";
import { TRADES_CARRIED } from "./kinds/trades";
import { NOTICE_KINDS, type NoticeKind } from "./notices";
import { DELIVERY_ACCOUNT, DELIVERY_KIND, isRemoved, storeDeliveries, type Webhook, waitsFor } from "./store";
import { noticeOf, type Worded } from "./sum-up";

// Each account's notices of each kind are a lane, with its own place in the log and its own allowance. A backlog stays in the
// log, where it is in no other lane's way.

const EVENTS_PER_SCAN = 20_000;
export const EVENTS_PER_NOTICE = 5000;
const DELIVERIES_KEPT = 1000;

/** A lane may send this many at once, and earns one back each interval. What goes beyond that is summed up. */
const ALLOWANCE = 5;
const INTERVAL_MS = 60 * SECOND_MS;
const URGENT_INTERVAL_MS = 5 * SECOND_MS;

type Lane = typeof lanes.$inferSelect & { kind: NoticeKind; evidence: EvidenceLevel | null };

/** Notes which lanes have new events, up to the head of the log. Two servers may both do it. */
export async function markLanes(db: Database, { id: webhookId, kinds, cursor }: Webhook): Promise<void> {
  const kindOf = new Map<string, NoticeKind>(kinds.flatMap((kind) => NOTICE_KINDS[kind].events.map((type) => [type, kind])));
  const types = kinds.flatMap((kind) => NOTICE_KINDS[kind].events);
  const headSeq = (await readHead(db)).seq;
  for (let from = cursor; from < headSeq; from += EVENTS_PER_SCAN) {
    const upTo = Math.min(headSeq, from + EVENTS_PER_SCAN);
    const spans = (await findEventSpans(db, from, upTo, types)).sort((a, b) => a.firstSeq - b.firstSeq);
    const marks = spans.map(({ account, type, firstSeq, lastSeq }) =>
      build
        .insert(lanes)
        .values({ webhookId, account: account ?? "", kind: kindOf.get(type) ?? type, afterSeq: firstSeq - 1, lastSeq })
        .onConflictDoUpdate({
          target: [lanes.webhookId, lanes.account, lanes.kind],
          set: {
            // A lane with nothing left to tell skips ahead to its next event.
            afterSeq: sql`iif(${lanes.afterSeq} < ${lanes.lastSeq}, ${lanes.afterSeq}, max(${lanes.afterSeq}, ${firstSeq - 1}))`,
            lastSeq: sql`max(${lanes.lastSeq}, ${lastSeq})`,
          },
        }),
    );
    await db.commit([
      ...marks,
      build.delete(lanes).where(and(eq(lanes.webhookId, webhookId), isRemoved(webhookId))),
      build
        .update(webhooks)
        .set({ cursor: sql`max(${webhooks.cursor}, ${upTo})` })
        .where(eq(webhooks.id, webhookId)),
    ]);
    await nextTurn();
  }
}

/** An account that only holds a history has the level `replay`, but the trades that reach it did happen. */
function isReal(evidence: EvidenceLevel | null, type: string): boolean {
  if (evidence === "replay") return type === "history.imported" || type === "trade.reported";
  return evidence !== "simulation";
}

/** What the lane's next notices tell of, and how far that takes it. `isFull` if one notice could take no more. */
async function readLane(
  db: Database,
  { format }: Webhook,
  lane: Lane,
): Promise<{ worded: Worded[]; readTo: number; isFull: boolean }> {
  const { afterSeq, lastSeq, evidence } = lane;
  const rule = NOTICE_KINDS[lane.kind];
  const types = rule.events.filter((type) => isReal(evidence, type));
  const filter = { account: lane.account || null, afterSeq, lastSeq, types, limit: EVENTS_PER_NOTICE };
  const events = types.length > 0 ? await findEvents(db, filter) : [];
  const wordings = await rule.word(events, db);
  const worded: Worded[] = [];
  let trades = 0;
  for (const [index, event] of events.entries()) {
    const wording = wordings[index];
    if (!wording) continue;
    trades += wording.trades?.length ?? 0;
    // A program may keep a journal from the trades in a JSON notice, so those that do not fit go in the next.
    if (format === "json" && trades > TRADES_CARRIED) return { worded, readTo: event.seq - 1, isFull: true };
    worded.push({ ...wording, event });
  }
  const readTo = events[EVENTS_PER_NOTICE - 1]?.seq ?? lastSeq;
  return { worded, readTo, isFull: readTo < lastSeq };
}

/** The statements that move a lane on and store its notices. They fail if another server has moved it meanwhile. */
async function advance(gate: Gate, webhook: Webhook, lane: Lane): Promise<Statement[]> {
  const nowMs = gate.clock.nowMs();
  const intervalMs = NOTICE_KINDS[lane.kind].urgent ? URGENT_INTERVAL_MS : INTERVAL_MS;
  const owedMs = Math.max(0, lane.refilledAtMs - nowMs);
  // More than the whole allowance is owed only if the clock has gone back.
  const spentMs = owedMs > ALLOWANCE * intervalMs ? 0 : owedMs;
  const allowed = ALLOWANCE - Math.ceil(spentMs / intervalMs);
  if (allowed === 0) return [];

  const { worded, readTo, isFull } = await readLane(gate.store.db, webhook, lane);
  const isBurst = isFull || worded.length > allowed;
  const deliveries = (isBurst ? worded.slice(-1) : worded).map((last) => ({
    seq: last.event.seq,
    notice: JSON.stringify(noticeOf(lane.kind, last, isBurst ? worded.slice(0, -1) : [], gate.publicUrl())),
    status: "waiting" as const,
    attempts: 0,
    dueAt: gate.now(),
  }));
  // A full notice costs nothing, or the lane could fall behind for good.
  const cost = isFull ? 0 : Math.min(worded.length, allowed);
  const isAsRead = and(
    eq(lanes.webhookId, webhook.id),
    eq(lanes.account, lane.account),
    eq(lanes.kind, lane.kind),
    eq(lanes.afterSeq, lane.afterSeq),
  );
  await nextTurn();
  return [
    build.insert(preconditions).select(sql`SELECT NULL WHERE ${notExists(build.select().from(lanes).where(isAsRead))}`),
    build
      .update(lanes)
      .set({ afterSeq: readTo, refilledAtMs: nowMs + spentMs + cost * intervalMs })
      .where(isAsRead),
    ...(deliveries.length > 0 ? storeDeliveries(webhook.id, deliveries) : []),
  ];
}

/** Writes the notices of each lane that has news and allowance, unless its last notice has not been tried yet. */
export async function fillOutbox(gate: Gate, webhook: Webhook): Promise<void> {
  const { db } = gate.store;
  const behind = await db.orm
    .select({ lane: lanes, evidence: accounts.evidence })
    .from(lanes)
    .leftJoin(accounts, eq(accounts.id, lanes.account))
    .where(and(eq(lanes.webhookId, webhook.id), gt(lanes.lastSeq, lanes.afterSeq)))
    .orderBy(lanes.afterSeq);
  if (behind.length === 0) return;
  const untried = await db.orm
    .selectDistinct({ account: DELIVERY_ACCOUNT, kind: DELIVERY_KIND })
    .from(webhookDeliveries)
    .where(and(waitsFor(webhook.id), eq(webhookDeliveries.attempts, 0)));
  const busy = new Set(untried.map(({ account, kind }) => `${account} ${kind}`));

  const statements: Statement[] = [];
  for (const { lane, evidence } of behind) {
    if (busy.has(`${lane.account} ${lane.kind}`)) continue;
    // An event that cannot be read stops its own lane alone.
    await advance(gate, webhook, { ...lane, evidence } as Lane).then((moved) => statements.push(...moved), gate.onError);
  }
  if (statements.length === 0) return;
  const newestId = build.select({ id: max(webhookDeliveries.id) }).from(webhookDeliveries);
  const isOld = and(ne(webhookDeliveries.status, "waiting"), lte(webhookDeliveries.id, sql`${newestId} - ${DELIVERIES_KEPT}`));
  await db.commit([...statements, build.delete(webhookDeliveries).where(isOld)]).catch((error: unknown) => {
    if (!isConflict(error)) throw error;
  });
}
