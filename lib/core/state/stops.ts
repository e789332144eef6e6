import type { IsoTime } from "../time";
import { HALT_LEVELS } from "../world/world";
import { type AccountState, type Halt, type Latches, latchesByClock } from "./account-state";
import { type GroupState, latchesIn, standingOf } from "./group-state";

// Halts and latches as one list, for whoever shows them.

export const STOP_KINDS = [...HALT_LEVELS, "daily_loss", "drawdown", "closing_on_loss"] as const;
export type StopKind = (typeof STOP_KINDS)[number];

/** One thing that keeps entries rejected. It is an account's or a group's. */
export interface Stop {
  kind: StopKind;
  account: string | null;
  group: string | null;
  /** Who set a halt, when and why. For `closing_on_loss`, only when. */
  by: string | null;
  at: IsoTime | null;
  note: string | null;
  /** When a day's latch ends. */
  until: IsoTime | null;
}

type Owner = Pick<Stop, "account" | "group">;

const stop = (kind: StopKind, owner: Owner, details: Partial<Stop> = {}): Stop => ({
  kind,
  ...owner,
  by: null,
  at: null,
  note: null,
  until: null,
  ...details,
});

function stopsIn(owner: Owner, halt: Halt | null, latches: Latches, until: IsoTime | null): Stop[] {
  return [
    ...(halt ? [stop(halt.level, owner, { by: halt.by, at: halt.at, note: halt.note ?? null })] : []),
    ...(latches.drawdown ? [stop("drawdown", owner)] : []),
    ...(latches.dailyLoss ? [stop("daily_loss", owner, { until })] : []),
  ];
}

/** Its own, then its groups'. A `closing_on_loss` for a group's latch names both the account and the group. */
export function stopsOf(state: AccountState, now: IsoTime): Stop[] {
  const { config, groups = {}, lossCloses = [] } = state;
  const closings = new Map(lossCloses.map(({ group = null, at }) => [group, at]));
  return [
    ...stopsIn({ account: config.id, group: null }, state.halt, latchesByClock(state, now), state.dailyLossUntil),
    ...[...closings].map(([group, at]) => stop("closing_on_loss", { account: config.id, group }, { at })),
    ...Object.entries(groups).flatMap(([group, standing]) =>
      stopsIn({ account: null, group }, standing.halt, latchesIn(standing, now), standing.dailyLossUntil),
    ),
  ];
}

/** A halt's note may name a member, so it is only for someone who has them all. */
export function stopsOfGroup(group: GroupState, now: IsoTime, { withNote }: { withNote: boolean }): Stop[] {
  const standing = standingOf(group);
  const halt = withNote ? group.halt : standing.halt;
  return stopsIn({ account: null, group: group.name }, halt, latchesIn(standing, now), standing.dailyLossUntil);
}

/** Each group's are listed once, as `first` has them if it does. */
export function stopsAmongAccounts(states: readonly AccountState[], now: IsoTime, first: readonly Stop[] = []): Stop[] {
  const all = new Map<string, Stop>();
  for (const each of [...first, ...states.flatMap((state) => stopsOf(state, now))]) {
    const key = JSON.stringify([each.kind, each.account, each.group]);
    if (!all.has(key)) all.set(key, each);
  }
  return [...all.values()];
}

/** Whether a resume lifts it: that of this group, or with none, that of its account. */
export const isLiftedBy = ({ kind, group }: Stop, resumedGroup: string | undefined): boolean =>
  kind !== "daily_loss" && group === (resumedGroup ?? null);
