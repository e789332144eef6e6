import type { Database, Statement } from "@/db/database";
import { refusal } from "@/lib/core/errors";
import type { IsoTime } from "@/lib/core/time";
import type { Activity, Quote } from "@/lib/core/venue-read";
import { type Account, accountAt, type Books, type Delivery, type PaperOrder, restingSymbols } from "./books";
import { type Listing, type Market, tradableQuote } from "./listing";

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

  constructor(
    private readonly db: Database,
    readonly now: IsoTime,
    public market: Market,
  ) {}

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

  /** What stores it, the market aside. */
  statements(): Statement[] {
    return [
      ...[...this.accounts.values()].flatMap(({ account, storedBooks }) => accountStatements(account, storedBooks)),
      ...[...this.changedListings.values()].map((listing) => ({
        sql: "INSERT OR REPLACE INTO paper_listings (symbol, listing) VALUES (?, ?)",
        args: [listing.symbol, JSON.stringify(listing)],
      })),
    ];
  }
}
