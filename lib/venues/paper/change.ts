import { setTimeout as sleep } from "node:timers/promises";
import { type Database, isConflict, type Statement } from "@/db/database";
import { refusal } from "@/lib/core/errors";
import { type Clock, type IsoTime, iso } from "@/lib/core/time";
import type { Activity, Quote } from "@/lib/core/venue-read";
import { type Account, accountAt, type Books, type Delivery, type PaperOrder, restingSymbols } from "./books";
import { type Listing, type Market, OPEN_MARKET, tradableQuote } from "./listing";

const MAX_ATTEMPTS = 200;
const MAX_BACKOFF_MS = 20;

/** Writes NULL into a NOT NULL column, and so fails the commit, if another process has made a change since. */
const RAISE_VERSION = `INSERT INTO paper_exchange (id, version, market) VALUES (1, ?, ?)
  ON CONFLICT (id) DO UPDATE SET market = excluded.market, version = CASE WHEN version + 1 = excluded.version THEN excluded.version END`;

interface AccountRow {
  id: string;
  books: string;
}

function accountStatements({ id, books, ended, deliveries }: Account, storedBooks: string | null): Statement[] {
  const json = JSON.stringify(books);
  if (json === storedBooks && ended.size === 0) return [];
  const resting = restingSymbols(books);
  const frozen = typeof books.portfolio === "object" ? books.portfolio.view.positions : {};
  const symbols = [...resting, ...Object.keys({ ...books.positions, ...frozen })];
  return [
    {
      sql: "INSERT OR REPLACE INTO paper_accounts (id, books, symbols, resting) VALUES (?, ?, ?, ?)",
      args: [id, json, JSON.stringify(symbols), resting.length > 0 ? 1 : 0],
    },
    ...[...ended].map((order) => ({
      sql: "INSERT OR REPLACE INTO paper_orders (account, client_order_id, body) VALUES (?, ?, ?)",
      args: [id, order.clientOrderId, JSON.stringify(order)],
    })),
    ...deliveries.map((delivery) => ({
      sql: "INSERT INTO paper_activity (account, seq, id, symbol, body) VALUES (?, ?, ?, ?, ?)",
      args: [id, delivery.seq, delivery.item.id, delivery.item.symbol, JSON.stringify(delivery)],
    })),
  ];
}

/** One change to the exchange: it loads what it touches, and is stored whole or not at all. */
export class Change {
  private readonly accounts = new Map<string, { account: Account; storedBooks: string | null }>();
  private readonly changedListings = new Map<string, Listing>();
  market: Market;

  constructor(
    private readonly db: Database,
    readonly now: IsoTime,
    private readonly stored: { version: number; market: Market },
  ) {
    this.market = stored.market;
  }

  private open({ id, books }: AccountRow): Account {
    return this.accounts.get(id)?.account ?? this.addAccount(id, JSON.parse(books), books);
  }

  addAccount(id: string, books: Books, storedBooks: string | null = null): Account {
    const account = accountAt(id, books, this.now);
    this.accounts.set(id, { account, storedBooks });
    return account;
  }

  async findAccount(id: string): Promise<Account | null> {
    const row = await this.db.get<AccountRow>("SELECT id, books FROM paper_accounts WHERE id = ?", [id]);
    return row ? this.open(row) : null;
  }

  async account(id: string): Promise<Account> {
    const account = await this.findAccount(id);
    if (!account) throw refusal("not_found", `account: the paper venue has no account ${id}.`);
    return account;
  }

  async allAccounts(): Promise<Account[]> {
    return (await this.db.all<AccountRow>("SELECT id, books FROM paper_accounts")).map((row) => this.open(row));
  }

  async restingAccounts(): Promise<Account[]> {
    return (await this.db.all<AccountRow>("SELECT id, books FROM paper_accounts WHERE resting = 1")).map((row) => this.open(row));
  }

  async order(account: Account, clientOrderId: string): Promise<PaperOrder | null> {
    const loaded = [...account.books.working, ...account.ended].find((order) => order.clientOrderId === clientOrderId);
    if (loaded) return loaded;
    const row = await this.db.get<{ body: string }>("SELECT body FROM paper_orders WHERE account = ? AND client_order_id = ?", [
      account.id,
      clientOrderId,
    ]);
    return row ? JSON.parse(row.body) : null;
  }

  async delivered(account: Account, id: string): Promise<Activity | null> {
    const row = await this.db.get<{ body: string }>("SELECT body FROM paper_activity WHERE account = ? AND id = ? LIMIT 1", [
      account.id,
      id,
    ]);
    return row ? (JSON.parse(row.body) as Delivery).item : null;
  }

  async listing(symbol: string): Promise<Listing | null> {
    const changed = this.changedListings.get(symbol);
    if (changed) return changed;
    const row = await this.db.get<{ listing: string }>("SELECT listing FROM paper_listings WHERE symbol = ?", [symbol]);
    return row ? JSON.parse(row.listing) : null;
  }

  putListing(listing: Listing): void {
    this.changedListings.set(listing.symbol, listing);
  }

  async tradableQuote(symbol: string): Promise<Quote | null> {
    return tradableQuote(await this.listing(symbol), this.market);
  }

  async commit(): Promise<void> {
    const statements = [...this.accounts.values()].flatMap(({ account, storedBooks }) => accountStatements(account, storedBooks));
    for (const listing of this.changedListings.values()) {
      statements.push({
        sql: "INSERT OR REPLACE INTO paper_listings (symbol, listing) VALUES (?, ?)",
        args: [listing.symbol, JSON.stringify(listing)],
      });
    }
    if (statements.length === 0 && this.market === this.stored.market) return;
    await this.db.commit([{ sql: RAISE_VERSION, args: [this.stored.version + 1, JSON.stringify(this.market)] }, ...statements]);
  }
}

type Work<Result> = (change: Change) => Promise<Result>;

/** Runs changes one at a time. A change that another process overtakes is computed again. */
export function createChangeQueue(db: Database, clock: Clock): <Result>(work: Work<Result>) => Promise<Result> {
  async function run<Result>(work: Work<Result>): Promise<Result> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const row = await db.get<{ version: number; market: string }>("SELECT version, market FROM paper_exchange WHERE id = 1");
      const change = new Change(db, iso(clock.nowMs()), {
        version: row?.version ?? 0,
        market: row ? JSON.parse(row.market) : OPEN_MARKET,
      });
      const result = await work(change);
      try {
        await change.commit();
        return result;
      } catch (error) {
        if (!isConflict(error)) throw error;
      }
      await sleep(Math.random() * Math.min(attempt, MAX_BACKOFF_MS));
    }
    throw refusal("storage_unavailable", "Other processes kept changing the paper venue's books. Try again.");
  }

  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(() => run(work));
    last = result.catch(() => undefined);
    return result;
  };
}
