import type { BodyOf } from "../events/events";
import { CLAIM_SECONDS, type Order } from "../order";
import { mapValues } from "../records";
import type { AccountState } from "../state/account-state";
import { type IsoTime, isAhead, nextDayStart, plusDays, plusSeconds } from "../time";
import { changeUnexplained } from "./apply-cash";
import type { Observation } from "./build-world";
import type { Draft } from "./draft";

// A time that was noted while the clock was ahead would hold the account still until the clock caught up with it.

/** The dates of views that are still to come by the clock that gave them. A venue's own may be ahead of ours for good. */
function viewsAhead({ state, now }: Draft, { read, traits }: Observation): IsoTime[] {
  const venueNow = traits.datesByOwnClock ? read.venueNow : now;
  if (venueNow === undefined) return [];
  const adopted = Object.values(state.adoptedAt).map(({ viewAt }) => viewAt);
  return [state.openedAt, state.cashTakenAt, state.confirmedAt, ...adopted].flatMap((time) =>
    time && isAhead(time, now) && isAhead(time, venueNow) ? time : [],
  );
}

export function noteClockSetBack(draft: Draft, observation: Observation): void {
  const { state, now } = draft;
  const views = viewsAhead(draft, observation);
  const noted = [
    ...views,
    state.mandate.at,
    state.risk?.readAt,
    state.agreement.status === "mismatch" ? state.agreement.since : null,
    ...state.unconfirmed.map(({ at }) => at),
    ...Object.values(state.closeTries ?? {}).map(({ at }) => at),
    ...Object.values(state.orders).map(({ status, doubtAt, clearing }) => (status === "unknown" ? doubtAt : clearing?.since)),
  ];
  const from = noted
    .filter((time) => time && isAhead(time, now))
    .sort()
    .at(-1);
  if (!from) return;
  // What has happened since the clock went back is dated before those figures, and is not in them. The venue may list
  // it in a later read, and nothing says how long ago the clock jumped, so the figures are dated well before this one.
  const redates = views.length > 0 || !observation.traits.datesByOwnClock;
  const midnight = nextDayStart(now, state.mandate.rules.timezone);
  draft.emit("clock.set_back", { from, midnight, ...(redates && { figuresAt: plusDays(now, -1) }) });
}

function notAfter<Time extends IsoTime | null | undefined>(time: Time, latest: IsoTime): Time | IsoTime {
  return time && time > latest ? latest : time;
}

function orderAsOf(order: Order, now: IsoTime): Order {
  const { clearing, restore, status } = order;
  const doubtAt = notAfter(order.doubtAt, status === "pending" ? plusSeconds(now, CLAIM_SECONDS) : now);
  const clearSince = clearing?.clearSince && { clearSince: notAfter(clearing.clearSince, now) };
  return {
    ...order,
    doubtAt,
    ...(clearing && { clearing: { ...clearing, since: notAfter(clearing.since, now), ...clearSince } }),
    ...(restore && { restore: { ...restore, dueAt: notAfter(restore.dueAt, now) } }),
  };
}

function redateFigures(state: AccountState, now: IsoTime, to: IsoTime): void {
  const redated = (time: IsoTime): IsoTime => (time > now ? to : time);
  state.openedAt &&= redated(state.openedAt);
  if (state.cashTakenAt) state.cashTakenAt = redated(state.cashTakenAt);
  state.adoptedAt = mapValues(state.adoptedAt, (adopted) => ({ ...adopted, viewAt: redated(adopted.viewAt) }));
}

/** Whatever has happened is dated now at the latest, so each period runs whole from here. The day ends at the next midnight. */
export function applyClockSetBack(state: AccountState, { midnight, figuresAt, time: now }: BodyOf<"clock.set_back">): void {
  const { risk, agreement } = state;
  if (risk) {
    const dayEndsAt = notAfter(risk.dayEndsAt, midnight);
    state.risk = { ...risk, readAt: notAfter(risk.readAt, now), dayEndsAt };
    changeUnexplained(state, (change) => ({
      ...(change.at > now && { at: now, redated: true, viewAt: undefined }),
      // One from a day that is in this day's baseline must not come to count in this day, or in a later one.
      dayEndsAt: change.dayEndsAt === risk.dayEndsAt ? dayEndsAt : notAfter(change.dayEndsAt, now),
    }));
  }
  state.dailyLossUntil = notAfter(state.dailyLossUntil, midnight);
  state.mandate = { ...state.mandate, at: notAfter(state.mandate.at, now) };
  state.confirmedAt = notAfter(state.confirmedAt, now);
  delete state.takenBack;
  if (figuresAt) redateFigures(state, now, figuresAt);
  if (agreement.status === "mismatch") state.agreement = { ...agreement, since: notAfter(agreement.since, now) };
  state.unconfirmed = state.unconfirmed.map((change) => ({ ...change, at: notAfter(change.at, now) }));
  state.holdings = mapValues(state.holdings, (since) => notAfter(since, now));
  state.exits = mapValues(state.exits, (at) => notAfter(at, now));
  state.instructions = mapValues(state.instructions, (each) =>
    each.kind === "set_stop" && each.dueAt ? { ...each, dueAt: notAfter(each.dueAt, now) } : each,
  );
  if (state.closeTries) state.closeTries = mapValues(state.closeTries, (each) => ({ ...each, at: notAfter(each.at, now) }));
  state.orders = mapValues(state.orders, (order) => orderAsOf(order, now));
}
