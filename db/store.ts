import { Draft } from "@/lib/core/account/draft";
import type { AlertEvents } from "@/lib/core/events/alerts";
import type { NewEvent } from "@/lib/core/events/events";
import type { AccountState } from "@/lib/core/state/account-state";
import { type Clock, iso } from "@/lib/core/time";
import { ChangeQueue, OVERTAKEN } from "./change-queue";
import { insertContents, noteStored } from "./contents";
import type { Database, Statement } from "./database";
import { findGroup } from "./groups";
import type { LogClock } from "./log-clock";
import { accounts } from "./schema";
import { accountRow } from "./views/accounts";
import { Writer } from "./writer";

/** Accounts' states, and the way to change them. */
export class Store {
  readonly logClock: LogClock;
  private readonly writer: Writer;
  private readonly states = new Map<string, AccountState>();
  private readonly queue = new ChangeQueue({
    maxAttempts: 200,
    gaveUp: (account) => `Account ${account} kept changing in another process. Nothing was stored; try again.`,
  });
  private readonly groupQueue = new ChangeQueue({
    maxAttempts: 200,
    gaveUp: (group) => `The group ${group} kept changing in another process. Nothing was stored; try again.`,
  });

  /** `clock` stamps each event's `at`. */
  constructor(
    readonly db: Database,
    private readonly clock: Clock,
  ) {
    this.writer = new Writer(db, clock);
    this.logClock = this.writer.clock;
  }

  /** Always as the database has it now: the cached copy is used only while its version matches. Do not change it. */
  async load(account: string): Promise<AccountState | null> {
    const cached = this.states.get(account);
    // Raw SQL: a decision runs this several times.
    const row = await this.db.get<{ state: string | null }>(
      "SELECT CASE WHEN version = ? THEN NULL ELSE state END AS state FROM accounts WHERE id = ?",
      [cached?.version ?? 0, account],
    );
    if (!row) return null;
    if (row.state === null) return cached ?? null;
    const state = JSON.parse(row.state) as AccountState;
    this.states.set(account, state);
    return state;
  }

  async accountIds(): Promise<string[]> {
    return (await this.db.orm.select({ id: accounts.id }).from(accounts).orderBy(accounts.id)).map(({ id }) => id);
  }

  /** For events of no account. `also` lands in the same commit. The events count against the quota `quotaId`. */
  async append(events: readonly NewEvent[], also: readonly Statement[] = [], quotaId?: string): Promise<void> {
    await this.writer.append({ account: null, version: 0, events, statements: also, quotaId });
  }

  /** An alert changes no state, so it waits for no turn. `also` guards it, and a conflict there stores nothing. */
  async appendAlert(account: string | null, alert: NewEvent<keyof AlertEvents>, also: readonly Statement[]): Promise<void> {
    await this.writer.append({ account, version: null, events: [alert], statements: also });
  }

  /** A chunk neither reads nor changes its account's state, so it waits for no turn, and the account need not exist yet. */
  async appendChunk(account: string, chunk: NewEvent<"history.chunk">): Promise<void> {
    await this.writer.append({ account, version: null, events: [chunk], statements: [] });
  }

  /**
   * Runs `compute` on the account's current state and stores what it emits. If another process got there first,
   * it runs again, so it may read the database but must have no effect outside its draft, and never call a venue.
   * `clock` dates the events' own `time`.
   */
  transact<Result>(
    account: string,
    compute: (draft: Draft) => Result | Promise<Result>,
    clock: Clock = this.clock,
  ): Promise<Result> {
    return this.queue.run<Result>(account, async () => {
      const base = await this.load(account);
      const draft = new Draft(account, base, iso(clock.nowMs()));
      const result = await compute(draft);
      if (draft.events.length === 0) return result;

      const version = base?.version ?? 0;
      const { state, events, contents, quotaId } = draft;
      const kept = insertContents(this.db, contents, { quotaId, now: draft.now });
      const statements = [...kept, ...(state.version === version ? [] : [accountRow(state)])];
      const change = base && state.version !== version ? { before: base, after: state } : undefined;
      const append = { account, version, events, statements, quotaId, change, claims: draft.groupClaims };
      if (!(await this.writer.append(append))) return OVERTAKEN;
      this.states.set(account, state);
      noteStored(this.db, contents);
      return result;
    });
  }

  /** As `transact`, for a group's own events, which `compute` adds to `events`. `also` lands in the same commit. */
  transactGroup<Result>(name: string, compute: (events: NewEvent[], also: Statement[]) => Promise<Result>): Promise<Result> {
    return this.groupQueue.run<Result>(name, async () => {
      const group = { name, revision: (await findGroup(this.db, name))?.revision ?? 0 };
      const [events, statements]: [NewEvent[], Statement[]] = [[], []];
      const result = await compute(events, statements);
      if (events.length === 0) return result;
      return (await this.writer.append({ account: null, version: null, events, statements, group })) ? result : OVERTAKEN;
    });
  }

  async idle(): Promise<void> {
    await this.groupQueue.idle();
    await this.queue.idle();
    await this.writer.idle();
  }
}
