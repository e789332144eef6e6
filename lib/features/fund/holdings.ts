import type { Reader } from "@/db/database";
import { findGroups, statesOf, unreadMembersOf } from "@/db/groups";
import { type DecimalText, dec, sum, text } from "@/lib/core/decimal";
import { lastExposuresOf } from "@/lib/core/groups/totals";
import type { DoubtCounts } from "@/lib/core/messages/groups";
import { distinctSorted } from "@/lib/core/records";
import type { AccountState } from "@/lib/core/state/account-state";
import { fallsAmong, isNotable } from "@/lib/core/state/unexplained-cash";
import type { IsoTime } from "@/lib/core/time";
import type { SidedValue } from "@/lib/core/world/figures";
import type { Exposure } from "@/lib/core/world/world";

export interface Doubts {
  /** `since` is null if there has been no good read to count from. */
  unread: { since: IsoTime | null } | null;
  /** Symbols that count at their last price, at cost, or as nothing. */
  unpriced: string[];
  unexplained: boolean;
}

/** An account as a group counts it: by its ledger and stored marks. */
export interface Holdings {
  state: AccountState;
  values: SidedValue[];
  /** Both are null until its first reading. The day is its own trading day. */
  equity: DecimalText | null;
  dayResult: DecimalText | null;
  doubts: Doubts;
}

/** By its own log, which does not record a read that changed nothing. */
export function unreadIn({ risk, feed, agreement }: AccountState): Doubts["unread"] {
  const [since] = [
    ...feed.problems.flatMap((problem) => (problem.symbol === undefined ? problem.since : [])),
    ...(agreement.status === "mismatch" ? [agreement.since] : []),
  ].sort();
  if (risk === null) return { since: null };
  return since ? { since } : null;
}

function unpricedOf({ feed, marks, ledger }: AccountState, values: readonly SidedValue[]): string[] {
  const unquoted = new Set(feed.problems.map(({ symbol }) => symbol));
  const lacksPrice = ({ symbol, worth }: SidedValue): boolean =>
    ledger.positions[symbol] ? unquoted.has(symbol) || marks[symbol] === undefined : worth.eq(0);
  return distinctSorted(values.filter(lacksPrice).map(({ symbol }) => symbol));
}

function holdingsOf(state: AccountState, lastRead: IsoTime | undefined, now: IsoTime): Holdings {
  const { risk } = state;
  const values = lastExposuresOf(state);
  return {
    state,
    values,
    equity: risk?.equity ?? null,
    dayResult: risk && (now < risk.dayEndsAt ? text(dec(risk.equity).minus(risk.dayStartEquity)) : "0"),
    doubts: {
      unread: lastRead === undefined ? unreadIn(state) : { since: lastRead || null },
      unpriced: unpricedOf(state, values),
      unexplained: fallsAmong(state.unexplained).some(({ amount, dayEndsAt }) => isNotable(amount) && now < dayEndsAt),
    },
  };
}

export type LoadHoldings = (ids: readonly string[]) => Promise<Holdings[]>;

/** Loads each account once, however many groups it is in. The caller keeps the ids to those that may be read. */
export async function holdingsLoader(db: Reader, now: IsoTime): Promise<LoadHoldings> {
  const lastReads = new Map<string, IsoTime>();
  for (const { name } of await findGroups(db)) {
    for (const { account, readAt } of await unreadMembersOf(db, name, now)) lastReads.set(account, readAt);
  }
  const loaded = new Map<string, Holdings>();
  return async (ids) => {
    const missing = ids.filter((id) => !loaded.has(id));
    for (const state of await statesOf(db, missing)) {
      loaded.set(state.config.id, holdingsOf(state, lastReads.get(state.config.id), now));
    }
    return ids.flatMap((id) => loaded.get(id) ?? []);
  };
}

export function exposureIn(values: readonly SidedValue[]): Exposure {
  const on = (side: keyof Exposure): DecimalText => text(sum(values.flatMap((each) => (each.side === side ? each.worth : []))));
  return { long: on("long"), short: on("short") };
}

export const countDoubts = (all: readonly Pick<Holdings, "doubts">[]): DoubtCounts => ({
  unread: all.filter(({ doubts }) => doubts.unread).length,
  unpriced: all.filter(({ doubts }) => doubts.unpriced.length > 0).length,
  unexplained: all.filter(({ doubts }) => doubts.unexplained).length,
});
