import { eq } from "drizzle-orm";
import type { Database } from "@/db/database";
import { decodeEvent, type EventRow } from "@/db/decode";
import { findEventRows, readHead } from "@/db/log";
import { trades } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { hashEvent, type LogEvent } from "@/lib/core/events/events";
import { hashOf } from "@/lib/core/hash";
import type { RoundTrip } from "@/lib/core/trade";
import { verifyDecision } from "../database/verify-decision";
import { findAuditRecords } from "./read-records";
import { hashAgain, walkEvents } from "./walk-events";

interface RecordCheck {
  /** The event that recorded it; null if that is gone. */
  event: Pick<EventRow, "seq" | "at" | "prev" | "hash"> | null;
  recomputed: string | null;
  /** Null if it holds. */
  fault: string | null;
}

type TradeRow = typeof trades.$inferSelect;

/** The event as it would be had it recorded `trade`, so that an edit of the row changes the hash. Null if it names no such trade. */
function restated(event: LogEvent, id: string, trade: RoundTrip): unknown {
  if (event.type === "history.chunk") {
    const { trades: recorded = [] } = event.body;
    const at = recorded.findLastIndex((each) => each.id === id);
    return at < 0 ? null : { ...event.body, trades: recorded.with(at, trade) };
  }
  return ["trade.reported", "fill.booked", "fee.corrected"].includes(event.type) ? { ...event.body, trade } : null;
}

/** A trade made at the gate takes its strategy and its stop from the decision that opened it. */
async function inherited(db: Database, row: TradeRow, trade: RoundTrip): Promise<Pick<TradeRow, "strategy" | "stop"> | null> {
  if (row.decisionId === null) return { strategy: trade.strategy ?? null, stop: null };
  const rows = await findEventRows(db, { decisionIds: [row.decisionId] });
  const events = rows.map(decodeEvent);
  const proposed = events.find((event) => event.type === "decision.proposed");
  const opening = events
    .filter((event) => event.type === "fill.booked")
    .findLast(({ body }) => body.opened && body.fill.at === trade.openedAt);
  if (
    !proposed ||
    !opening ||
    rows.some((each) => [proposed.seq, opening.seq].includes(each.seq) && hashAgain(each) !== each.hash)
  )
    return null;
  // A split takes the stop away.
  return { strategy: proposed.body.strategy ?? null, stop: row.stop && (opening.body.opened?.stopLoss ?? null) };
}

async function checkTrade(db: Database, row: TradeRow, stored: EventRow): Promise<Omit<RecordCheck, "event">> {
  const event = decodeEvent(stored);
  const trade = JSON.parse(row.body ?? "") as RoundTrip;
  const body = restated(event, row.id, trade);
  // The hash is of the stored form, which a lifted body does not give back.
  const isAsRecorded = row.account === event.account && hashOf(body) === hashOf(event.body);
  const recomputed = isAsRecorded ? hashAgain(stored) : hashEvent({ ...event, account: row.account, body });
  if (recomputed !== event.hash) return { recomputed, fault: `The trade differs from what event ${event.seq} recorded.` };
  const { id, symbol, currency, closedAt } = trade;
  const expected = { ...row, id, symbol, currency, closedAt, ...((await inherited(db, row, trade)) ?? { decisionId: null }) };
  return { recomputed, fault: hashOf(expected) === hashOf({ ...row }) ? null : "The trade's row does not match the log." };
}

async function checkDecision(db: Database, id: string, stored: EventRow): Promise<Omit<RecordCheck, "event">> {
  const { break: found, firstBreakAt } = await verifyDecision(db, id);
  // Its message may quote a neighbouring event, of another account.
  const place = firstBreakAt === null ? "" : ` at event ${firstBreakAt}`;
  return { recomputed: hashAgain(stored), fault: found && `The decision's record fails verification${place}: ${found.kind}.` };
}

/** Compares one trade or decision with the event that recorded it, and checks that event's links to its neighbours. */
export async function checkAuditRecord(
  db: Database,
  actor: Actor,
  params: { account: string; id: string },
): Promise<RecordCheck> {
  const [ref] = await findAuditRecords(db, actor, { ...params, limit: 1 });
  if (!ref) throw refusal("not_found", "trade_id: the account has no closed trade or decision with that id.");
  const trade = ref.kind === "trade" && (await db.orm.select().from(trades).where(eq(trades.key, ref.key)).get());
  const seq = trade ? trade.seq : ref.key;
  const [stored] = await findEventRows(db, { seqs: [seq] });
  if (stored?.account !== params.account) return { event: null, recomputed: null, fault: `The account has no event ${seq}.` };

  const event = { seq, at: stored.at, prev: stored.prev, hash: stored.hash };
  const { broken } = await walkEvents(db, seq, Math.min(seq + 1, (await readHead(db)).seq));
  if (broken) return { event, recomputed: hashAgain(stored), fault: broken.reason };
  try {
    return { event, ...(await (trade ? checkTrade(db, trade, stored) : checkDecision(db, params.id, stored))) };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { event, recomputed: null, fault: "The record is no longer valid JSON." };
  }
}
