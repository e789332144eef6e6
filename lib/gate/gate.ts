import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "@/db/store";
import type { Observation } from "@/lib/core/account/build-world";
import type { Draft } from "@/lib/core/account/draft";
import type { Decimal, DecimalText } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import type { NewEvent } from "@/lib/core/events/events";
import type { Embedder } from "@/lib/core/memory/embedder";
import { type MarketConditions, NO_MARKET_CONDITIONS } from "@/lib/core/memory/market-conditions";
import type { AccountState } from "@/lib/core/state/account-state";
import { type Clock, type IsoTime, iso } from "@/lib/core/time";
import type { VenueDirectory } from "@/lib/venues/common/venue";
import type { GateMemory } from "./memory";
import { SharedRuns } from "./shared-runs";

export interface Reading {
  observation: Observation;
  events: NewEvent[];
  /** The account's groups whose losses cannot wait for the background pass. */
  groupsToReview?: string[];
}

/** What an account's latest read showed of equity beyond its stored reading, which `storedAt` and `earned` identify. */
export interface UnstoredEquity {
  amount: Decimal;
  at: IsoTime;
  storedAt: IsoTime;
  earned: DecimalText | undefined;
}

export interface GateOptions {
  store: Store;
  clock: Clock;
  venues: VenueDirectory;
  memory: GateMemory;
  /** The address in every link. */
  publicUrl: () => string;
  /** The least time between stored equity readings that only follow prices. 0, the default, stores each. */
  equityIntervalMs?: number;
  /** For hybrid recall. No verdict waits for it. */
  embedder?: Embedder | null;
  /** What bars say of a symbol, for recall. No verdict depends on it. */
  conditions?: MarketConditions;
  /** Waits between the steps of an exit. In real time by default. */
  sleep?: (ms: number) => Promise<void>;
  /** What follows an account's background read, and must itself propose. */
  afterPass?: (gate: Gate, account: string) => Promise<void>;
  /** Told of failures that no caller is waiting for. The next pass picks up what they left undone. */
  onError?: (error: unknown) => void;
}

/** What the verbs of this folder share. It keeps nothing that a restart would miss. */
export interface Gate extends Required<GateOptions> {
  readonly reads: SharedRuns<Reading>;
  /** By account and symbol: when a refused stop was last tried again. */
  readonly stopRetries: Map<string, IsoTime>;
  readonly groupReviews: SharedRuns<void>;
  /** By group. */
  readonly groupReviewedAt: Map<string, IsoTime>;
  /** By account, for the members of groups. */
  readonly unstoredEquity: Map<string, UnstoredEquity>;
  /** By account and agent: the latest calls that are not stored yet. */
  readonly unstoredCalls: Map<string, { account: string; agent: string; at: IsoTime }>;
  now(): IsoTime;
  /** The account's state, or the refusal `not_found`. */
  load(account: string): Promise<AccountState>;
  transact<Result>(account: string, compute: (draft: Draft) => Result | Promise<Result>): Promise<Result>;
  /** Follows up on something that is already stored. It never rejects, and `idle` waits for it. */
  followUp(work: Promise<unknown>): Promise<void>;
  idle(): Promise<void>;
}

export function createGate(options: GateOptions): Gate {
  const { store, clock } = options;
  const onError =
    options.onError ?? ((error: unknown): void => process.emitWarning(error instanceof Error ? error : String(error)));
  const inFlight = new Set<Promise<void>>();
  const reads = new SharedRuns<Reading>();
  return {
    ...options,
    equityIntervalMs: options.equityIntervalMs ?? 0,
    embedder: options.embedder ?? null,
    conditions: options.conditions ?? NO_MARKET_CONDITIONS,
    sleep: options.sleep ?? sleep,
    afterPass: options.afterPass ?? (async () => undefined),
    onError,
    reads,
    stopRetries: new Map(),
    groupReviews: new SharedRuns(),
    groupReviewedAt: new Map(),
    unstoredEquity: new Map(),
    unstoredCalls: new Map(),
    now: () => iso(clock.nowMs()),
    async load(account) {
      const state = await store.load(account);
      if (!state) throw refusal("not_found", `account: there is no account "${account}".`);
      return state;
    },
    transact: (account, compute) => store.transact(account, compute, clock),
    followUp(work) {
      const done: Promise<void> = work.then(() => undefined, onError).finally(() => inFlight.delete(done));
      inFlight.add(done);
      return done;
    },
    async idle() {
      do {
        await Promise.all([...inFlight, reads.idle()]);
        await store.idle();
      } while (inFlight.size > 0);
    },
  };
}
