import { changeUnexplained, moveBaselines, rebookBaselines } from "../account/apply-cash";
import { symbolsInPlay } from "../account/build-world";
import { type Decimal, type DecimalText, dec, max, min, sum, text } from "../decimal";
import { type NewEvent, newEvent } from "../events/events";
import type { CashSeen } from "../events/groups";
import { sameJson } from "../json-patch";
import { keysOfEither } from "../records";
import type { GroupLimits } from "../rules/group-limits";
import type { AccountState } from "../state/account-state";
import { type GroupBook, type GroupState, latchesIn, type MemberCash, standingOf } from "../state/group-state";
import { checkReading, riskAfterReading } from "../state/loss-baselines";
import { fallsAmong, isNotable } from "../state/unexplained-cash";
import { type IsoTime, isAhead, msOf, nextDayStart } from "../time";
import { hasOutrunBook, isEndingDay } from "./facts";
import { type GroupTotals, NO_EXPOSURE, totalsOf } from "./totals";

// A group's losses are an account's, on the sum of its members' equity. So the baselines move by the account's own code.

/** The members at one moment. `unstored` is what their latest reads showed beyond their stored readings of equity. */
export interface Members {
  states: readonly AccountState[];
  unstored: Decimal;
  /** The sums over `states`, if they are already known. */
  totals?: GroupTotals;
  /** The accounts that have left while the book still holds unexplained cash of theirs. Nothing else of theirs counts. */
  leavers?: readonly AccountState[];
}

const MAX_UNEXPLAINED = 50;

function liveTotals({ states, unstored, totals: known }: Members, limits: GroupLimits): GroupTotals {
  const totals = known ?? totalsOf(states, limits);
  return { ...totals, equity: text(unstored.plus(totals.equity)), earned: text(unstored.plus(totals.earned)) };
}

/** Only a change that a reading has counted is in `earned`. */
const changesOf = ({ unexplained = [] }: AccountState): NonNullable<AccountState["unexplained"]> =>
  unexplained.filter(({ highSince, amount }) => highSince !== null && isNotable(amount));

export function cashSeenIn(states: readonly AccountState[]): CashSeen {
  const latest = states.map((state): [string, number] => [
    state.config.id,
    Math.max(0, ...[...changesOf(state), ...(state.earnings?.rebookings ?? [])].map(({ id }) => id)),
  ]);
  return Object.fromEntries(latest.filter(([, id]) => id > 0));
}

/** A fall that is dropped stays a loss whatever explains it, so transfers go first, and then the oldest. */
function withinLimit(changes: readonly MemberCash[]): MemberCash[] {
  const firstToGo = [...changes.filter(({ takenAs }) => takenAs === "transfer"), ...fallsAmong(changes)];
  const dropped = new Set(firstToGo.slice(0, Math.max(0, changes.length - MAX_UNEXPLAINED)));
  return changes.filter((each) => !dropped.has(each));
}

/** Brings the book's unexplained cash up to an account's. A change from before it joined, or after it left, is none of the group's. */
function followCash(book: GroupBook, state: AccountState, seen: number, isMember: boolean): Decimal {
  const isNew = (changeId: number): boolean => isMember && changeId > seen;
  const account = state.config.id;
  const copyOf = (changeId: number): MemberCash | undefined =>
    book.unexplained.find((each) => each.account === account && each.changeId === changeId);
  let rebooked = dec(0);
  for (const { changeId, moved } of (state.earnings?.rebookings ?? []).filter(({ id }) => id > seen)) {
    const copy = copyOf(changeId);
    if (copy) rebookBaselines(book, copy, dec(moved));
    else if (isNew(changeId)) moveBaselines(book, moved);
    if (copy || isNew(changeId)) rebooked = rebooked.plus(moved);
  }
  const changes = changesOf(state);
  const kept = book.unexplained.flatMap((each) => {
    const change = each.account === account ? changes.find(({ id }) => id === each.changeId) : each;
    return change ? { ...each, amount: change.amount, takenAs: change.takenAs } : [];
  });
  // Overruns name ids that may have left the list.
  const overruns = Object.values(book.risk.overruns ?? {}).flat();
  const lastId = Math.max(0, ...book.unexplained.map(({ id }) => id), ...overruns.map(({ upTo }) => upTo));
  const fresh = changes
    .filter(({ id }) => isNew(id))
    .map(({ id: changeId, at, amount, takenAs }, index): MemberCash => {
      return { id: lastId + index + 1, account, changeId, at, amount, takenAs, dayEndsAt: "", highSince: null };
    });
  book.unexplained = withinLimit([...kept, ...fresh]);
  return rebooked;
}

/** Its equity may have moved with prices, and its last read did not show how far. */
const hasUnreadStake = (state: AccountState): boolean =>
  symbolsInPlay(state).length > 0 &&
  (state.agreement.status !== "reconciled" || state.feed.problems.some(({ code }) => code.startsWith("portfolio_")));

/** A share of the figure as it was last stored. */
const STORED_BEYOND = "0.01";

/** Curves and reports are made of the stored readings, which must not miss a position that is closed within the interval. */
function hasJumped(last: GroupBook, book: GroupBook): boolean {
  const assets = keysOfEither(last.assets ?? {}, book.assets ?? {});
  const figuresOf = (each: GroupBook): DecimalText[] => [
    each.risk.equity,
    ...[each.exposure, ...assets.map((asset) => each.assets?.[asset] ?? NO_EXPOSURE)].flatMap(({ long, short }) => [long, short]),
  ];
  const before = figuresOf(last).map(dec);
  return figuresOf(book).some((figure, index) => before[index]?.minus(figure).abs().gt(before[index].abs().times(STORED_BEYOND)));
}

export interface GroupReading {
  book: GroupBook;
  cashSeen: CashSeen;
  /** They store the book, and whatever follows from it. */
  events: NewEvent[];
  setsLatch: boolean;
  setsPeak: boolean;
  /** False where it would only say again what is stored, or follow prices a little within `intervalMs`. */
  isWorthStoring: boolean;
}

export function readGroup(group: GroupState, seen: CashSeen, members: Members, now: IsoTime, intervalMs: number): GroupReading {
  const { name, limits, book: last } = group;
  const { equity, earned, long, short, assets } = liveTotals(members, limits);
  const book = { ...last };
  const midnight = nextDayStart(now, limits.timezone);
  const wentBack = isAhead(last.risk.readAt, now) && last.risk.dayEndsAt > midnight;
  if (wentBack) {
    book.risk = { ...book.risk, dayEndsAt: midnight };
    changeUnexplained(book, ({ dayEndsAt }) => ({ dayEndsAt: dayEndsAt === last.risk.dayEndsAt ? midnight : now }));
  }
  const made = dec(earned).minus(last.earned);
  moveBaselines(book, dec(equity).minus(last.risk.equity).minus(made));
  const { states, leavers = [] } = members;
  const followed = [...states, ...leavers];
  const rebooked = sum(followed.map((state) => followCash(book, state, seen[state.config.id] ?? 0, !leavers.includes(state))));

  // A gain may be hedged in a member that cannot be read, and a peak is never taken back.
  const high = states.some(hasUnreadStake) ? min(dec(equity), dec(book.risk.peakEquity)) : dec(equity);
  const peakEquity = text(max(high, dec(book.risk.peakEquity)));
  const reading = { ...riskAfterReading(book.risk, limits.timezone, equity, now), peakEquity };
  const setsPeak = dec(reading.peakEquity).gt(book.risk.peakEquity);
  changeUnexplained(book, ({ dayEndsAt }) => ({ dayEndsAt: dayEndsAt || reading.dayEndsAt }));
  const {
    risk,
    fresh,
    reopened,
    isCertainLoss: certainLoss,
  } = checkReading(book, limits, latchesIn(standingOf(group), now), reading);
  changeUnexplained(book, ({ highSince }) => ({ highSince: text(max(dec(highSince ?? high), high)) }));
  Object.assign(book, { risk, earned, result: text(made.minus(rebooked).plus(last.result)), exposure: { long, short }, assets });

  const cashSeen = cashSeenIn(followed);
  for (const [account, id] of Object.entries(seen)) cashSeen[account] = Math.max(id, cashSeen[account] ?? 0);
  const cashChanged = !sameJson(cashSeen, seen);
  const consequences = [
    ...(wentBack && (group.dailyLossUntil ?? "") > midnight
      ? [newEvent("group.redated", now, { group: name, dailyLossUntil: midnight })]
      : []),
    ...fresh.map(({ code, loss, limit, until }) =>
      newEvent("group.latched", now, { group: name, code, loss: text(loss), limit, until }),
    ),
    ...reopened.map(({ code }) => newEvent("group.reopened", now, { group: name, code })),
  ];
  const moved =
    equity !== last.risk.equity ||
    earned !== last.earned ||
    !sameJson([book.exposure, assets], [last.exposure, last.assets ?? {}]);
  const isDue =
    isEndingDay(limits, risk.dayEndsAt, now, intervalMs) ||
    hasJumped(last, book) ||
    hasOutrunBook(group, dec(earned)) ||
    risk.dayEndsAt !== last.risk.dayEndsAt ||
    Math.abs(msOf(now) - msOf(last.risk.readAt)) >= intervalMs;
  const doubtChanged = cashChanged || !sameJson(risk.overruns ?? {}, last.risk.overruns ?? {});
  const read = newEvent("group.read", now, {
    group: name,
    book,
    ...(cashChanged && { cashSeen }),
    ...(certainLoss && { certainLoss }),
  });
  return {
    book,
    cashSeen,
    events: [read, ...consequences],
    setsLatch: fresh.length > 0,
    setsPeak,
    isWorthStoring: (moved && isDue) || setsPeak || doubtChanged || wentBack || consequences.length > 0,
  };
}

/** The book from which these members count. Whoever joins or leaves is a transfer. */
export function rebased(last: GroupBook | null, members: Members, limits: GroupLimits, now: IsoTime): GroupBook {
  const { equity, earned, long, short, assets } = liveTotals(members, limits);
  const figures = { earned, exposure: { long, short }, assets };
  if (!last) return { ...figures, risk: riskAfterReading(null, limits.timezone, equity, now), result: "0", unexplained: [] };
  const book = { ...last, ...figures };
  moveBaselines(book, dec(equity).minus(last.risk.equity));
  return book;
}

/** After a resume, the drawdown counts from the equity that is left. */
export function withPeakReset({ risk, ...rest }: GroupBook): GroupBook {
  const { drawdown: _, ...overruns } = risk.overruns ?? {};
  const book = { ...rest, risk: { ...risk, peakEquity: risk.equity, ...(risk.overruns && { overruns }) } };
  changeUnexplained(book, () => ({ highSince: risk.equity }));
  return book;
}
