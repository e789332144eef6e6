import { setImmediate } from "node:timers/promises";
import { KIB } from "@/lib/core/bytes";
import { isRefusal, refusal } from "@/lib/core/errors";
import { decisionIdOf, type LogEvent, type NewEvent } from "@/lib/core/events/events";
import { canonicalJson, sha256 } from "@/lib/core/hash";
import type { Clock } from "@/lib/core/time";
import { type Database, isConflict, type RawStatement, type Statement } from "./database";
import { versionOf } from "./decode";
import { type GroupTerms, guardGroups } from "./group-guard";
import { type Head, readHead } from "./log";
import { LogClock } from "./log-clock";
import { bytesIn, countUsage } from "./usage";
import { projectEvent } from "./views";

export interface Append extends GroupTerms {
  /** The account's version that the events were computed from; 0 for an account that does not exist yet; null for any. */
  version: number | null;
  events: readonly NewEvent[];
  /** Whatever else must land with them. */
  statements: readonly Statement[];
  /** The quota that the events and their rows in the views count against. */
  quotaId?: string;
}

interface Waiting extends Append {
  resolve(landed: boolean): void;
  reject(error: unknown): void;
}

const MAX_BATCH = 256;
/** With `MAX_BATCH`, this bounds the bytes of a commit. */
const LARGE_BYTES = 64 * KIB;
const LARGE_EVENT_COUNT = 32;
/** A large append waits for at most this many commits of small ones. */
const MAX_PASSED_OVER = 16;
const MAX_RACES_LOST = 200;
const INSERT_EVENT = "INSERT INTO events (seq, at, type, account, body, prev, hash, decision_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?)";

/** Chains a batch onto the head. */
function statementsFor(batch: readonly Append[], head: Head, at: string): Statement[] {
  const statements: Statement[] = [];
  let { seq, hash } = head;
  for (const { account, events, statements: extra, quotaId } of batch) {
    const logged: RawStatement[] = [];
    for (const { type, body } of events) {
      const prev = hash;
      const json = canonicalJson({ ...body, v: versionOf(type) });
      seq += 1;
      // The RFC 8785 form of the event, spelled out so that the body is serialised once.
      hash = sha256(
        `{"account":${JSON.stringify(account)},"at":"${at}","body":${json},"prev":"${prev}","seq":${seq},"type":"${type}"}`,
      );
      const event = { seq, at, type, account, body, prev, hash } as LogEvent;
      logged.push(
        { sql: INSERT_EVENT, args: [seq, at, type, account, json, prev, hash, decisionIdOf(event)] },
        ...projectEvent(event),
      );
    }
    for (const statement of [...logged, ...extra]) statements.push(statement);
    // By the events' own time, since the log's stands still while the clock is set back.
    if (quotaId) statements.push(countUsage(quotaId, events[0]?.body.time ?? at, bytesIn(logged)));
  }
  return statements;
}

/** Judged by its contents and its number of events, which are known without serialising anything. */
function isLarge({ events, statements }: Append): boolean {
  const values = statements.flatMap((statement) => ("args" in statement ? statement.args : []));
  const contentBytes = values.reduce<number>((sum, value) => sum + (value instanceof Uint8Array ? value.length : 0), 0);
  return contentBytes > LARGE_BYTES || events.length > LARGE_EVENT_COUNT;
}

/**
 * The one writer. It commits waiting appends together, events and views in one transaction.
 * It reads the head first, and the accounts' versions and the groups' totals after. If any process appends in between, the
 * next `seq` is taken and the commit fails, so nothing that was checked can have moved.
 * It is the hot path, so its SQL is raw.
 */
export class Writer {
  readonly clock: LogClock;
  private readonly small: Waiting[] = [];
  private readonly large: Waiting[] = [];
  private draining: Promise<void> | null = null;

  constructor(
    private readonly db: Database,
    clock: Clock,
  ) {
    this.clock = new LogClock(db, clock);
  }

  /** True once durable. False if the account or its group has moved on, and the events must be computed again. One at a time per account. */
  append(append: Append): Promise<boolean> {
    return new Promise((resolve, reject) => {
      (isLarge(append) ? this.large : this.small).push({ ...append, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  async idle(): Promise<void> {
    while (this.draining) await this.draining;
  }

  /** A large append is committed alone, after the small ones, so that a halt shares no commit with megabytes of text. */
  private async drain(): Promise<void> {
    let passedOver = 0;
    while (this.small.length + this.large.length > 0) {
      // Lets the appends of this turn of the event loop share a commit.
      await setImmediate();
      const takesLarge = this.large.length > 0 && (this.small.length === 0 || passedOver >= MAX_PASSED_OVER);
      passedOver = takesLarge || this.large.length === 0 ? 0 : passedOver + 1;
      const batch = takesLarge ? this.large.splice(0, 1) : this.small.splice(0, MAX_BATCH);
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
      try {
        const { overtaken, statements: totals } = await guardGroups(this.db, batch);
        for (const waiting of overtaken) waiting.resolve(false);
        batch = batch.filter((waiting) => !overtaken.has(waiting));
        if (batch.length === 0) return;
        await this.db.commit([...totals, ...statementsFor(batch, head, await this.clock.nextAt(head))]);
        for (const waiting of batch) waiting.resolve(true);
        return;
      } catch (error) {
        // A database server that gave no answer may have stored the batch, so it is never sent again.
        if (isRefusal(error, "storage_unavailable")) throw error;
        if (isConflict(error) && (await readHead(this.db)).seq !== head.seq) continue;
        // No race: an append could not be serialised or projected, or its SQL failed. It must not take the others with it.
        if (batch.length === 1) throw error;
        for (const waiting of batch) await this.commit([waiting]).catch(waiting.reject);
        return;
      }
    }
    throw refusal("storage_unavailable", "Other processes kept writing to the database first. Nothing was stored; try again.");
  }
}
