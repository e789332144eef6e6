import { setImmediate } from "node:timers/promises";
import { refusal } from "@/lib/core/errors";
import { decisionIdOf, type LogEvent, type NewEvent } from "@/lib/core/events/events";
import { canonicalJson, sha256 } from "@/lib/core/hash";
import type { Clock } from "@/lib/core/time";
import { type Database, isConflict, type Statement } from "./database";
import { versionOf } from "./decode";
import { type Head, readHead } from "./log";
import { LogClock } from "./log-clock";
import { projectEvent } from "./views";

export interface Append {
  account: string | null;
  /** The account's version that the events were computed from; 0 for an account that does not exist yet; null for any. */
  version: number | null;
  events: readonly NewEvent[];
  /** Whatever else must land with them. */
  statements: readonly Statement[];
}

interface Waiting extends Append {
  resolve(landed: boolean): void;
  reject(error: unknown): void;
}

const MAX_BATCH = 256;
const MAX_RACES_LOST = 200;
const INSERT_EVENT = "INSERT INTO events (seq, at, type, account, body, prev, hash, decision_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?)";

/** Chains a batch onto the head. */
function statementsFor(batch: readonly Append[], head: Head, at: string): Statement[] {
  const statements: Statement[] = [];
  let { seq, hash } = head;
  for (const { account, events, statements: extra } of batch) {
    for (const { type, body } of events) {
      const prev = hash;
      const json = canonicalJson({ ...body, v: versionOf(type) });
      seq += 1;
      // The RFC 8785 form of the event, spelled out so that the body is serialised once.
      hash = sha256(
        `{"account":${JSON.stringify(account)},"at":"${at}","body":${json},"prev":"${prev}","seq":${seq},"type":"${type}"}`,
      );
      const event = { seq, at, type, account, body, prev, hash } as LogEvent;
      statements.push(
        { sql: INSERT_EVENT, args: [seq, at, type, account, json, prev, hash, decisionIdOf(event)] },
        ...projectEvent(event),
      );
    }
    statements.push(...extra);
  }
  return statements;
}

/**
 * The one writer. It commits all waiting appends together, events and views in one transaction.
 * It reads the head first and the accounts' versions after. If any process appends in between, the next `seq`
 * is taken and the commit fails, so a version that was checked cannot have moved. It is the hot path, so its SQL is raw.
 */
export class Writer {
  readonly clock: LogClock;
  private readonly queue: Waiting[] = [];
  private draining: Promise<void> | null = null;

  constructor(
    private readonly db: Database,
    clock: Clock,
  ) {
    this.clock = new LogClock(db, clock);
  }

  /** True once durable. False if the account has moved on, and the events must be computed again. One at a time per account. */
  append(append: Append): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.queue.push({ ...append, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  async idle(): Promise<void> {
    while (this.draining) await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      // Lets the appends of this turn of the event loop share a commit.
      await setImmediate();
      const batch = this.queue.splice(0, MAX_BATCH);
      await this.commit(batch).catch((error: unknown) => {
        for (const waiting of batch) waiting.reject(error);
      });
    }
    this.draining = null;
  }

  private async current(batch: readonly Waiting[]): Promise<Waiting[]> {
    const ids = JSON.stringify(batch.map(({ account }) => account));
    const rows = await this.db.all<{ id: string; version: number }>(
      "SELECT id, version FROM accounts WHERE id IN (SELECT value FROM json_each(?))",
      [ids],
    );
    const versions = new Map(rows.map(({ id, version }) => [id, version]));
    return batch.filter((waiting) => {
      const isCurrent =
        waiting.account === null || waiting.version === null || (versions.get(waiting.account) ?? 0) === waiting.version;
      if (!isCurrent) waiting.resolve(false);
      return isCurrent;
    });
  }

  private async commit(all: readonly Waiting[]): Promise<void> {
    let batch = all;
    for (let lost = 0; lost < MAX_RACES_LOST; lost++) {
      const head = await readHead(this.db);
      batch = await this.current(batch);
      if (batch.length === 0) return;
      try {
        await this.db.commit(statementsFor(batch, head, await this.clock.nextAt(head)));
        for (const waiting of batch) waiting.resolve(true);
        return;
      } catch (error) {
        if (!isConflict(error)) throw error;
        if ((await readHead(this.db)).seq !== head.seq) continue;
        // No race: an append broke a constraint of its own, and must not take the others with it.
        if (batch.length === 1) throw error;
        for (const waiting of batch) await this.commit([waiting]).catch(waiting.reject);
        return;
      }
    }
    throw refusal("storage_unavailable", "Other processes kept writing to the database first. Nothing was stored; try again.");
  }
}
