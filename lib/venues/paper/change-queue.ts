import { ChangeQueue, OVERTAKEN } from "@/db/change-queue";
import { type Database, isConflict } from "@/db/database";
import { isRefusal } from "@/lib/core/errors";
import { type Clock, iso } from "@/lib/core/time";
import { PaperChange } from "./change";
import { OPEN_MARKET, type PaperMarket } from "./listing";

const MAX_GROUP = 256;

// Every paper order passes through here, so the SQL is raw.

/** Writes NULL into a NOT NULL column, and so fails the commit, if another process has made a change since. */
const RAISE_VERSION = `INSERT INTO paper_exchange (id, version, market) VALUES (1, ?, ?)
  ON CONFLICT (id) DO UPDATE SET market = excluded.market, version = CASE WHEN version + 1 = excluded.version THEN excluded.version END`;

/** `onlyAccount` is a promise that the work touches that account's books and changes nothing else. */
export type Enqueue = <Result>(work: (change: PaperChange) => Promise<Result>, onlyAccount?: string) => Promise<Result>;

interface QueuedChange {
  /** Returns a function that resolves the caller's promise, to be called once the change is durable. */
  work(change: PaperChange): Promise<() => void>;
  reject(error: unknown): void;
}

const readExchange = (db: Database) =>
  db.get<{ version: number; market: string }>("SELECT version, market FROM paper_exchange WHERE id = 1");

/** Work that throws is left out, and the rest of the group is still stored. */
async function commitGroup(db: Database, clock: Clock, group: readonly QueuedChange[]): Promise<typeof OVERTAKEN | undefined> {
  const row = await readExchange(db);
  const stored: PaperMarket = row ? JSON.parse(row.market) : OPEN_MARKET;
  const outcomes = await Promise.all(
    group.map(async ({ work, reject }) => {
      const change = new PaperChange(db, iso(clock.nowMs()), stored);
      try {
        return { tell: await work(change), statements: change.statements(), market: change.market };
      } catch (error) {
        return { tell: () => reject(error), statements: [], market: stored };
      }
    }),
  );
  const statements = outcomes.flatMap((outcome) => outcome.statements);
  const market = outcomes.find((outcome) => outcome.market !== stored)?.market ?? stored;
  if (statements.length > 0 || market !== stored) {
    const guard = { sql: RAISE_VERSION, args: [(row?.version ?? 0) + 1, JSON.stringify(market)] };
    try {
      await db.commit([guard, ...statements]);
    } catch (error) {
      if (isConflict(error) && (await readExchange(db))?.version !== row?.version) return OVERTAKEN;
      throw error;
    }
  }
  for (const { tell } of outcomes) tell();
}

/** Runs changes in order. Consecutive ones of different accounts cannot see each other's work, so they share a commit. */
export function createChangeQueue(db: Database, clock: Clock): Enqueue {
  const queue = new ChangeQueue({
    maxAttempts: 200,
    maxBackoffMs: 20,
    gaveUp: () => "Other processes kept changing the paper venue's books. Try again.",
  });
  /** The last group in the queue, by account, for as long as others may join it. */
  let joinable: Map<string | undefined, QueuedChange> | null = null;

  function add(waiting: QueuedChange, account: string | undefined): void {
    if (account !== undefined && joinable && !joinable.has(account) && joinable.size < MAX_GROUP) {
      joinable.set(account, waiting);
      return;
    }
    const group = new Map([[account, waiting]]);
    joinable = account === undefined ? null : group;
    const attempt = (): ReturnType<typeof commitGroup> => {
      if (joinable === group) joinable = null;
      return commitGroup(db, clock, [...group.values()]);
    };
    queue.run("exchange", attempt).catch((error: unknown) => {
      // One change's SQL must not take the other accounts' changes with it, so each is tried alone.
      const triesAlone = group.size > 1 && !isRefusal(error, "storage_unavailable");
      for (const each of group.values()) {
        if (triesAlone) add(each, undefined);
        else each.reject(error);
      }
    });
  }

  return (work, onlyAccount) =>
    new Promise((resolve, reject) => {
      add({ reject, work: (change) => work(change).then((result) => () => resolve(result)) }, onlyAccount);
    });
}
