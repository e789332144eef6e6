import { setTimeout as sleep } from "node:timers/promises";
import { type Database, isConflict } from "@/db/database";
import { refusal } from "@/lib/core/errors";
import { type Clock, iso } from "@/lib/core/time";
import { Change } from "./change";
import { type Market, OPEN_MARKET } from "./listing";

const MAX_ATTEMPTS = 200;
const MAX_BACKOFF_MS = 20;
const MAX_GROUP = 256;

/** Writes NULL into a NOT NULL column, and so fails the commit, if another process has made a change since. */
const RAISE_VERSION = `INSERT INTO paper_exchange (id, version, market) VALUES (1, ?, ?)
  ON CONFLICT (id) DO UPDATE SET market = excluded.market, version = CASE WHEN version + 1 = excluded.version THEN excluded.version END`;

/** `onlyAccount` is a promise that the work touches that account's books and changes nothing else. */
export type Enqueue = <Result>(work: (change: Change) => Promise<Result>, onlyAccount?: string) => Promise<Result>;

interface Waiting {
  onlyAccount: string | undefined;
  /** Gives what tells the caller its result, once that is durable. */
  work(change: Change): Promise<() => void>;
  reject(error: unknown): void;
}

/** The first in the queue, with those right behind it that cannot see each other's work. */
function takeGroup(queue: Waiting[]): Waiting[] {
  const accounts = new Set<string>();
  for (const { onlyAccount } of queue) {
    if (onlyAccount === undefined || accounts.has(onlyAccount) || accounts.size === MAX_GROUP) break;
    accounts.add(onlyAccount);
  }
  return queue.splice(0, Math.max(1, accounts.size));
}

/** Work that throws is left out, and takes no other with it. False if another process got there first. */
async function commitGroup(db: Database, clock: Clock, group: readonly Waiting[]): Promise<boolean> {
  const row = await db.get<{ version: number; market: string }>("SELECT version, market FROM paper_exchange WHERE id = 1");
  const stored: Market = row ? JSON.parse(row.market) : OPEN_MARKET;
  const outcomes = await Promise.all(
    group.map(async ({ work, reject }) => {
      const change = new Change(db, iso(clock.nowMs()), stored);
      try {
        return { tell: await work(change), statements: change.statements(), market: change.market };
      } catch (error) {
        return { tell: () => reject(error), statements: [], market: stored };
      }
    }),
  );
  const statements = outcomes.flatMap((outcome) => outcome.statements);
  const market = outcomes.find((outcome) => outcome.market !== stored)?.market ?? stored;
  try {
    if (statements.length > 0 || market !== stored)
      await db.commit([{ sql: RAISE_VERSION, args: [(row?.version ?? 0) + 1, JSON.stringify(market)] }, ...statements]);
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
  for (const { tell } of outcomes) tell();
  return true;
}

/** Runs changes in order. Those of different accounts share a commit, and any that another process overtakes are computed again. */
export function createChangeQueue(db: Database, clock: Clock): Enqueue {
  const queue: Waiting[] = [];
  let draining = false;

  async function run(group: readonly Waiting[]): Promise<void> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      if (await commitGroup(db, clock, group)) return;
      await sleep(Math.random() * Math.min(attempt, MAX_BACKOFF_MS));
    }
    throw refusal("storage_unavailable", "Other processes kept changing the paper venue's books. Try again.");
  }

  async function drain(): Promise<void> {
    while (queue.length > 0) {
      const group = takeGroup(queue);
      await run(group).catch((error: unknown) => {
        for (const { reject } of group) reject(error);
      });
    }
    draining = false;
  }

  return (work, onlyAccount) =>
    new Promise((resolve, reject) => {
      queue.push({ onlyAccount, reject, work: (change) => work(change).then((result) => () => resolve(result)) });
      if (draining) return;
      draining = true;
      queueMicrotask(drain);
    });
}
