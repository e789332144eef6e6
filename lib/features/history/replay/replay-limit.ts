import { sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { loadDecisionRecord } from "@/db/decision-record";
import { columnsOf } from "@/db/filters";
import type { DatabaseSource } from "@/db/location";
import { openDatabase, readDatabase } from "@/db/open";
import { decisions } from "@/db/schema";
import type { Side } from "@/lib/core/action";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import type { DecimalText } from "@/lib/core/decimal";
import { parseInput, refusal } from "@/lib/core/errors";
import type { History } from "@/lib/core/history/history";
import { mandateSchema } from "@/lib/core/rules";
import type { IsoTime } from "@/lib/core/time";
import type { RoundTrip } from "@/lib/core/trade";
import { deskOver } from "@/lib/gate/desk";
import { NO_MEMORY } from "@/lib/gate/memory";
import { loadHistory } from "../trades/merge-history";
import { roundTripsOf, Totals } from "../trades/round-trips";
import { eachTrade } from "../trades/trade-store";
import type { SizeAfterLossesLimit } from "./adopt-limit";
import { replay } from "./replay";
import { replayable } from "./replay-fills";

export const MAX_REPLAYED_FILLS = 5000;
const ORDERS_SHOWN = 50;
const CODE = "size_after_losses";

export interface StoppedOrder {
  id: string;
  at: IsoTime;
  symbol: string;
  side: Side;
  qty: DecimalText;
  /** What the position would have been worth, and the most that the limit allowed then. */
  actual: string | null;
  limit: string | null;
  /** The trade that it opened or added to, unless that is still open. */
  trade: Pick<RoundTrip, "id" | "net" | "currency"> | null;
}

export interface LimitReplay {
  currency: string;
  /** What was left out or assumed, in a sentence each. */
  notes: string[];
  orders: number;
  stopped: number;
  /** The closed trades that the stopped orders belong to, each once, and what they made by currency. */
  trades: { count: number; net: Record<string, DecimalText> };
  /** The newest of the stopped orders, oldest first. */
  shown: StoppedOrder[];
}

async function stoppedOrders(db: Database, trades: readonly RoundTrip[]): Promise<StoppedOrder[]> {
  const rows = await db.orm
    .select(columnsOf(decisions, "id", "at", "symbol", "side", "qty"))
    .from(decisions)
    .where(sql`${CODE} IN (SELECT value FROM json_each(${decisions.codes}))`)
    .orderBy(decisions.seq);
  const orders: StoppedOrder[] = [];
  for (const { id, at, symbol, side, qty } of rows) {
    if (symbol === null || side === null || qty === null) continue;
    const record = await loadDecisionRecord(db, id);
    const check = record?.judged.checks.find(({ code }) => code === CODE);
    const direction = side === "buy" ? "long" : "short";
    const trade = trades.findLast(
      (other) =>
        other.symbol === symbol &&
        other.direction === direction &&
        (other.openedAt ?? other.closedAt) <= at &&
        at <= other.closedAt,
    );
    const outcome = trade ? { id: trade.id, net: trade.net, currency: trade.currency } : null;
    orders.push({ id, at, symbol, side, qty, actual: check?.actual ?? null, limit: check?.limit ?? null, trade: outcome });
  }
  return orders;
}

/** Puts a history's orders through the real gate, on a scratch database, with this one limit in force. */
export async function replayLimit(history: History, limit: SizeAfterLossesLimit, wanted?: string): Promise<LimitReplay> {
  const { fills, currency, sizesKnown, notes } = replayable(history, wanted);
  if (fills.length === 0)
    throw refusal("invalid_input", "This history has no orders to replay: its trades lack sizes or prices.");
  if (!sizesKnown) notes.push("What one lot is worth is not known for every symbol, so some sizes are lots × price.");
  if (fills.length > MAX_REPLAYED_FILLS) {
    const message = `This history has ${fills.length} fills, and the console replays at most ${MAX_REPLAYED_FILLS}. \`countersign replay\` has no such limit.`;
    throw refusal("too_large", message);
  }
  const symbols = [...new Set(fills.map(({ symbol }) => symbol))];
  const mandate = parseInput(mandateSchema, { symbols, allowShort: true, maxSizeAfterLosses: limit });
  const desk = deskOver(await openDatabase(":memory:"), { memory: NO_MEMORY, clock: { nowMs: Date.now }, publicUrl: () => "" });
  try {
    const { decisions } = await replay(desk.store, "", COMMAND_LINE, { history, mandate, currency });
    const stopped = await stoppedOrders(
      desk.db,
      roundTripsOf(history).trades.filter((trade) => trade.currency === currency),
    );
    const trades = new Map(stopped.flatMap(({ trade }) => (trade ? [[trade.id, trade] as const] : [])));
    const net = new Totals();
    for (const trade of trades.values()) net.add(trade.currency, trade.net);
    const totals = { count: trades.size, net: net.toRecord() };
    return { currency, notes, orders: decisions, stopped: stopped.length, trades: totals, shown: stopped.slice(-ORDERS_SHOWN) };
  } finally {
    await desk.close();
  }
}

export interface LimitJob {
  account: string;
  currency?: string;
  limit: SizeAfterLossesLimit;
  actor: Actor;
  /** Where the account's history is. It is only read. */
  database: DatabaseSource;
}

export function replayAccountLimit({ account, currency, limit, database }: LimitJob): Promise<LimitReplay> {
  return readDatabase(database, async (db) => {
    const trades: RoundTrip[] = [];
    for await (const trade of eachTrade(db, { account, currency })) if (trade.origin === "reported") trades.push(trade);
    const reported = { trades, open: {}, beliefs: [], plans: [] };
    return replayLimit({ ...(await loadHistory(db, account)), reported }, limit, currency);
  });
}
