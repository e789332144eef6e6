import { and, desc, eq, lt } from "drizzle-orm";
import type { Database } from "@/db/database";
import { columnsOf } from "@/db/filters";
import { findEvents, lastReadingsBefore } from "@/db/log";
import { decisions } from "@/db/schema";
import { applyEvent } from "@/lib/core/account/apply";
import { dec, text } from "@/lib/core/decimal";
import type { EventType, LogEvent } from "@/lib/core/events/events";
import { newEvent } from "@/lib/core/events/events";
import { addTotals, type GroupTotals, NO_TOTALS, shareOf } from "@/lib/core/groups/totals";
import { groupBy, mapValues } from "@/lib/core/records";
import type { GroupLimits } from "@/lib/core/rules/group-limits";
import type { AccountState } from "@/lib/core/state/account-state";
import { isReconciled } from "@/lib/core/world/figures";
import { cutoffOf, type World } from "@/lib/core/world/world";
import { loadFirstJudging } from "@/lib/features/accounts";
import { unreadIn } from "./holdings";

// What each member held at past decisions. Its log is folded as the writer folded it, but from a world that one of its own
// decisions recorded shortly before, so the cost does not grow with the account's age.

const ORDER_EVENTS = ["order.placed", "order.moved"] as const;

/** With the readings of equity, which are picked one by one, these are all that an account's share of a group depends on. */
const FOLDED: readonly EventType[] = [
  ...ORDER_EVENTS,
  "decision.settled",
  "book.changed",
  "feed.changed",
  "contracts.noted",
  "fill.booked",
  "split.booked",
  "fee.deferred",
  "fee.corrected",
  "portfolio.opened",
  "portfolio.compared",
  "portfolio.adopted",
  "cash.adjusted",
  "cash.moved",
  "cash.unexplained",
  "cash.rebooked",
  "cash.counted_twice",
  "cash.caught_up",
];

const STARTS_TRIED = 10;

function blankState({ config, mandate, contracts }: AccountState): AccountState {
  const opened = applyEvent(null, newEvent("account.opened", mandate.at, { config, by: "" }));
  if (!opened) throw new Error(`The account ${config.id} could not be opened again.`);
  return { ...opened, contracts };
}

async function stateIn(db: Database, present: AccountState, world: World, seq: number): Promise<AccountState> {
  const { portfolio, venue } = world;
  const state = blankState(present);
  const positions = mapValues(portfolio.positions, ({ qty, avgCost }) => ({ qty, cost: text(dec(qty).abs().times(avgCost)) }));
  applyEvent(state, newEvent("portfolio.opened", cutoffOf(world), { cash: portfolio.cash, positions, viewAt: cutoffOf(world) }));
  state.contracts = { ...state.contracts, ...venue.remembered, ...venue.instruments };
  state.outsideOrders = venue.orders.flatMap(({ id, requestId, symbol, side, unfilledQty, limitPrice }) =>
    requestId === null ? { venueOrderId: id, symbol, side, unfilledQty, limitPrice } : [],
  );
  const decisionIds = venue.orders.flatMap(({ id, requestId }) => (requestId === null ? [] : id));
  for (const event of await findEvents(db, { decisionIds, types: ORDER_EVENTS })) {
    if (event.seq < seq) applyEvent(state, event as LogEvent);
  }
  return state;
}

/** The state at its last decision before `beforeSeq` at which it was read and reconciled, or else at its opening. */
async function startOf(db: Database, present: AccountState, beforeSeq: number): Promise<{ state: AccountState; seq: number }> {
  const earlier = await db.orm
    .select(columnsOf(decisions, "id", "seq"))
    .from(decisions)
    .where(and(eq(decisions.account, present.config.id), lt(decisions.seq, beforeSeq)))
    .orderBy(desc(decisions.seq))
    .limit(STARTS_TRIED);
  for (const { id, seq } of earlier) {
    const world = (await loadFirstJudging(db, id))?.input.now;
    if (world && isReconciled(world)) return { state: await stateIn(db, present, world, seq), seq };
  }
  return { state: blankState(present), seq: 0 };
}

/** A contract's terms may have been noted before the fold began, but each fill and order repeats its multiplier. */
function noteMultiplier(state: AccountState, { type, body }: LogEvent): void {
  const traded =
    type === "fill.booked"
      ? { ...body, ...body.fill }
      : type === "order.placed"
        ? { ...body.order, ...body.order.payload }
        : null;
  if (!traded?.multiplier) return;
  state.contracts = {
    ...state.contracts,
    [traded.symbol]: { ...state.contracts?.[traded.symbol], multiplier: traded.multiplier },
  };
}

/** Moves forward through the log, and keeps the sum of the members' shares. */
export class PastMembers {
  private readonly shares = new Map<string, GroupTotals>();
  private readonly unread = new Set<string>();
  private totals = NO_TOTALS;
  private next = 0;

  constructor(
    private readonly states: Map<string, AccountState>,
    private readonly events: readonly LogEvent[],
    private readonly limits: GroupLimits,
    /** The last reading of each member before each decision. */
    readonly readingSeqs: readonly number[],
  ) {}

  /** Folds the events before `seq`. */
  moveTo(seq: number): void {
    const changed = new Set<AccountState>();
    for (let event = this.events[this.next]; event && event.seq < seq; event = this.events[++this.next]) {
      const state = this.states.get(event.account ?? "");
      if (!state) continue;
      noteMultiplier(state, event);
      applyEvent(state, event);
      changed.add(state);
    }
    for (const state of changed) {
      const { id } = state.config;
      const share = shareOf(state, this.limits);
      this.totals = addTotals(this.othersThan(id), share);
      this.shares.set(id, share);
      if (unreadIn(state)) this.unread.add(id);
      else this.unread.delete(id);
    }
  }

  othersThan(account: string): GroupTotals {
    return addTotals(this.totals, this.shares.get(account) ?? NO_TOTALS, -1);
  }

  /** Whether the log shows that another member could not be read or reconciled. */
  hasUnreadBesides(account: string): boolean {
    return this.unread.size > Number(this.unread.has(account));
  }

  /** As last stored, and moved by any transfer since. */
  equityOf(account: string): string | undefined {
    return this.states.get(account)?.risk?.equity;
  }
}

/** For the decisions at `seqs`, which are in order. Null if that takes more than `maxEvents`. */
export async function loadPastMembers(
  db: Database,
  members: readonly AccountState[],
  limits: GroupLimits,
  seqs: readonly number[],
  maxEvents: number,
): Promise<PastMembers | null> {
  const [firstSeq = 0, lastSeq = 0] = [seqs[0], seqs.at(-1)];
  const ids = members.map(({ config }) => config.id);
  const readings = await lastReadingsBefore(db, ids, seqs);
  const readingsOf = groupBy(readings, ({ account }) => account);
  const states = new Map<string, AccountState>();
  const batches: LogEvent[][] = [];
  let left = maxEvents;
  for (const member of members) {
    const account = member.config.id;
    // The fold begins before the first reading that it needs, so that every transfer since then moves that reading.
    const carried = readingsOf.get(account)?.find(({ seq }) => seq < firstSeq);
    const start = await startOf(db, member, carried?.seq ?? 0);
    const events = await findEvents(db, { account, afterSeq: start.seq, lastSeq, types: FOLDED, limit: left + 1 });
    left -= events.length;
    if (left < 0) return null;
    states.set(account, start.state);
    batches.push(events as LogEvent[]);
  }
  const readingSeqs = readings.map(({ seq }) => seq);
  batches.push((await findEvents(db, { seqs: readingSeqs })) as LogEvent[]);
  return new PastMembers(
    states,
    batches.flat().sort((a, b) => a.seq - b.seq),
    limits,
    readingSeqs,
  );
}
