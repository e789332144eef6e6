import { setTimeout as sleep } from "node:timers/promises";
import { type Database, isConflict, type Statement } from "@/db/database";
import { refusal } from "@/lib/core/errors";
import type { Instruction } from "@/lib/core/order";
import { type Clock, type IsoTime, iso } from "@/lib/core/time";
import type { Activity, VenueAnswer, VenueRead } from "@/lib/core/venue-read";
import { type FeedOrder, isOverdue } from "./order";

export interface FeedHost {
  db: Database;
  clock: Clock;
}

export interface QueuedInstruction {
  id: string;
  instruction: Instruction;
  askedAt: IsoTime;
  answer: VenueAnswer | null;
}

/** The last word on each part of the venue. Its size does not grow with the account's age. */
export interface Board extends Pick<VenueRead, "market" | "quotes" | "instruments" | "portfolio" | "book"> {
  activitySeq: number;
  instructions: QueuedInstruction[];
}

const EMPTY_BOARD = JSON.stringify({
  market: null,
  quotes: {},
  instruments: {},
  portfolio: null,
  book: null,
  activitySeq: 0,
  instructions: [],
} satisfies Board);

const MAX_ATTEMPTS = 100;
const MAX_BACKOFF_MS = 20;

/** Writes NULL into a NOT NULL column, and so fails the commit, if another process has made a change since. */
const RAISE_VERSION = `INSERT INTO feed_accounts (account, version, board) VALUES (?, ?, ?) ON CONFLICT (account)
  DO UPDATE SET board = excluded.board, version = CASE WHEN version + 1 = excluded.version THEN excluded.version END`;

/** One change to an account's feed: it loads what it touches, and is stored whole or not at all. */
export class Change {
  readonly board: Board;
  readonly version: number;
  private readonly loaded = new Map<string, { order: FeedOrder; stored: string | null }>();
  private readonly appended: Statement[] = [];

  constructor(
    readonly db: Database,
    readonly account: string,
    readonly now: IsoTime,
    private readonly stored: { version: number; board: string },
  ) {
    this.board = JSON.parse(stored.board);
    this.version = stored.version + 1;
  }

  put(order: FeedOrder, stored: string | null = null): FeedOrder {
    this.loaded.set(order.payload.clientOrderId, { order, stored });
    return order;
  }

  /** Expiry is stored before anyone is told of it, so that a process with a slower clock cannot still hand the order out. */
  private async select(condition: string, ...args: string[]): Promise<FeedOrder[]> {
    const sql = `SELECT client_order_id AS id, body FROM feed_orders WHERE account = ? AND ${condition}`;
    const rows = await this.db.all<{ id: string; body: string }>(sql, [this.account, ...args]);
    const orders = rows.map(({ id, body }) => this.loaded.get(id)?.order ?? this.put(JSON.parse(body), body));
    for (const order of orders) if (order.status === "waiting" && isOverdue(order, this.now)) order.status = "expired";
    return orders.sort((a, b) => a.ordinal - b.ordinal);
  }

  async orders(clientOrderIds: readonly string[]): Promise<FeedOrder[]> {
    if (clientOrderIds.length === 0) return [];
    return this.select("client_order_id IN (SELECT value FROM json_each(?))", JSON.stringify(clientOrderIds));
  }

  async waitingOrders(): Promise<FeedOrder[]> {
    return (await this.select("waiting = 1")).filter(({ status }) => status === "waiting");
  }

  append(item: Activity): void {
    this.appended.push({
      sql: "INSERT INTO feed_activity (account, seq, id, body) VALUES (?, ?, ?, ?)",
      args: [this.account, ++this.board.activitySeq, item.id, JSON.stringify(item)],
    });
  }

  async commit(): Promise<void> {
    const statements = [...this.appended];
    for (const [id, { order, stored }] of this.loaded) {
      const body = JSON.stringify(order);
      if (body === stored) continue;
      statements.push({
        sql: "INSERT OR REPLACE INTO feed_orders (account, client_order_id, waiting, body) VALUES (?, ?, ?, ?)",
        args: [this.account, id, order.status === "waiting" ? 1 : 0, body],
      });
    }
    const board = JSON.stringify(this.board);
    if (statements.length === 0 && board === this.stored.board) return;
    await this.db.commit([{ sql: RAISE_VERSION, args: [this.account, this.version, board] }, ...statements]);
  }
}

type Work<Result> = (change: Change) => Result | Promise<Result>;

async function run<Result>({ db, clock }: FeedHost, account: string, work: Work<Result>): Promise<Result> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const sql = "SELECT version, board FROM feed_accounts WHERE account = ?";
    const stored = await db.get<{ version: number; board: string }>(sql, [account]);
    const change = new Change(db, account, iso(clock.nowMs()), stored ?? { version: 0, board: EMPTY_BOARD });
    const result = await work(change);
    try {
      await change.commit();
      return result;
    } catch (error) {
      if (!isConflict(error)) throw error;
    }
    await sleep(Math.random() * Math.min(attempt, MAX_BACKOFF_MS));
  }
  throw refusal("storage_unavailable", "Other processes kept changing this account's feed. Try again.");
}

const turns = new WeakMap<Database, Map<string, Promise<unknown>>>();

/** Runs an account's changes one at a time. One that another process overtakes is computed again. */
export function changeFeed<Result>(host: FeedHost, account: string, work: Work<Result>): Promise<Result> {
  const latest = turns.get(host.db) ?? new Map<string, Promise<unknown>>();
  turns.set(host.db, latest);
  const result = (latest.get(account) ?? Promise.resolve()).then(() => run(host, account, work));
  // The caller gets the failure; the next in line needs only to know that the turn is over.
  const over = (): void => undefined;
  latest.set(account, result.then(over, over));
  return result;
}
