import { type Decimal, type DecimalText, dec, min, sum, text, ZERO } from "../decimal";
import type { EventBodies } from "../events/events";
import { type AccountState, balanceOf, type Unconfirmed } from "../state/account-state";
import { resultAt } from "../state/earnings";
import { fallsAmong, isNotable, totalOf, type UnexplainedCash } from "../state/unexplained-cash";
import { type IsoTime, msOf, plusSeconds, secondsBetween } from "../time";
import type { CashMove, PortfolioView } from "../venue-read";
import { cashGapTo } from "./cash-rounding";
import type { Draft } from "./draft";
import { dayEndOf } from "./losses";
import { UNDATED_LAG_SECONDS } from "./view-lag";

// Cash that no fill moved: what the venue reports, and what nothing explains.

type Rebooking = Pick<EventBodies["cash.rebooked"], "changeId" | "amount" | "as" | "moveId" | "by" | "note">;

/** The venue's cash less ours. */
const gapTo = (view: PortfolioView, { ledger }: AccountState): Decimal => dec(view.cash).minus(ledger.cash);

const isPastGrace = ({ state, now }: Draft, { at }: UnexplainedCash): boolean =>
  Math.abs(secondsBetween(at, now)) >= state.mandate.rules.settleGraceSeconds;

/** True if its date says that a figure which we took from the venue already holds it. */
export const predatesCash = ({ cashTakenAt }: AccountState, { at }: CashMove): boolean =>
  cashTakenAt === undefined || at < cashTakenAt;

/** Whether the view's cash is ours and this amount. One within the rounding may be there or not, so the nearer reading is taken. */
export function showsApart(view: PortfolioView, state: AccountState, amount: Decimal): boolean {
  const { gap, among } = cashGapTo(view, state);
  return among([amount]) !== undefined && gap.minus(amount).abs().lte(gap.abs());
}

export function bookCashMove(draft: Draft, move: CashMove, history = false, shown = false): void {
  const position = move.kind === "charge" && move.symbol !== undefined ? draft.state.ledger.positions[move.symbol] : undefined;
  const inTrade =
    !history && position !== undefined && dec(position.trade.entryQty).gt(0) && move.at >= (position.openedAt ?? "");
  draft.emit("cash.moved", { move, history, ...(shown && { shown }), ...(inTrade && { inTrade }) });
}

/** A venue may backdate a move. It is history unless the cash shows it now, or showed it and left it unexplained. */
export function bookBackdatedMoves(draft: Draft, moves: readonly CashMove[], view: PortfolioView | null): void {
  if (moves.length === 0) return;
  const shows = (amount: Decimal): boolean => view !== null && showsApart(view, draft.state, amount);
  const showsAll = shows(totalOf(moves));
  const allowance = view ? cashGapTo(view, draft.state).allowance : ZERO;
  for (const move of moves) {
    const showsNow = showsAll || shows(dec(move.amount));
    const showedBefore = draft.state.unexplained?.some(({ amount }) => dec(amount).minus(move.amount).abs().lte(allowance));
    bookCashMove(draft, move, draft.state.openedAt === null || !(showsNow || showedBefore));
  }
}

function rebook(draft: Draft, rebooking: Rebooking): void {
  const changes = draft.state.unexplained ?? [];
  const change = changes.find(({ id }) => id === rebooking.changeId);
  if (!change) return;
  const left = dec(change.amount).minus(rebooking.amount);
  const othersStand = fallsAmong(changes).some((each) => each.reported && each !== change);
  const endsBreaks = change.reported && change.takenAs === "loss" && !othersStand && !isNotable(left);
  draft.emit("cash.rebooked", { ...rebooking, left: text(left), ...(endsBreaks && { endsBreaks }) });
}

/** Something in our ledger that may have been in the venue's cash before the venue said what it was. */
interface Cause extends Pick<Rebooking, "as" | "moveId"> {
  left: Decimal;
  /** It explains only a change that was found at this time or later. */
  since: IsoTime;
  /** Of a cash move. */
  at?: IsoTime;
}

/** Cash is followed only while positions agree, so a change can stand only for fills that leave every position as it was. */
function roundTripsIn(fills: readonly Unconfirmed[]): Unconfirmed[][] {
  const trips: Unconfirmed[][] = [];
  const moved = new Map<string, Decimal>();
  for (const fill of fills.toSorted((a, b) => msOf(a.at) - msOf(b.at))) {
    if ([...moved.values()].every((qty) => qty.eq(0))) trips.push([]);
    trips.at(-1)?.push(fill);
    moved.set(fill.symbol, dec(fill.qty).plus(moved.get(fill.symbol) ?? 0));
  }
  return trips;
}

function causesIn({ unconfirmed }: AccountState): Cause[] {
  const moves = unconfirmed.flatMap(({ move, cash, at }) =>
    move ? { as: move.kind, moveId: move.id, left: dec(cash), since: "", at } : [],
  );
  // Fills bring their own profit or loss, so the change that stood for them is cancelled.
  const trips = roundTripsIn(unconfirmed.filter(({ move }) => !move)).map(
    (fills): Cause => ({
      as: "cancelled",
      left: totalOf(fills.map(({ cash }) => ({ amount: cash }))),
      since: fills.at(-1)?.at ?? "",
    }),
  );
  return [...moves, ...trips];
}

/** Pairs what has just been booked with earlier unexplained changes, equal amounts first, up to what was counted twice. */
function explanationsOf(state: AccountState, countedTwice: Decimal | null, exactOnly: boolean): Rebooking[] {
  const causes = causesIn(state);
  const changes = (state.unexplained ?? []).map((change) => ({
    ...change,
    at: change.viewAt ?? change.at,
    left: dec(change.amount),
  }));
  const found: Rebooking[] = [];
  let rest = countedTwice;
  for (const exact of exactOnly ? [true] : [true, false]) {
    for (const cause of causes) {
      for (const change of changes) {
        const sameWay = [change.left, rest ?? change.left].every((each) => each.times(cause.left).gt(0));
        if (!sameWay || change.at < cause.since || (exact && !change.left.eq(cause.left))) continue;
        if (!exact && change.redated && cause.as === "cancelled") continue;
        // Cash that shows only part of a new move has a change of its own, which an old one must not hide.
        const isLater = change.at < (cause.at ?? "");
        if (isLater && (rest ? rest.abs().lt(cause.left.abs()) : !exact)) continue;
        const amount = [change.left, cause.left, rest ?? cause.left]
          .map((each) => each.abs())
          .reduce(min)
          .times(cause.left.s);
        [change.left, cause.left, rest] = [change.left.minus(amount), cause.left.minus(amount), rest?.minus(amount) ?? null];
        found.push({ changeId: change.id, amount: text(amount), as: cause.as, moveId: cause.moveId });
      }
    }
  }
  return found;
}

type CountedTwice = EventBodies["cash.counted_twice"];

/**
 * The sets of what has just been booked that the figure last taken from the venue may already hold: all up to some moment, or
 * any one. A date cannot settle it, since a view is not dated to the instant, nor always by the clock that dates the moves.
 */
function mayBeInTakenCash(
  { cashTakenAt, unconfirmed, mandate }: AccountState,
  explained: readonly string[] = [],
): CountedTwice[][] {
  if (cashTakenAt === undefined) return [];
  const latest = plusSeconds(cashTakenAt, mandate.rules.settleGraceSeconds);
  const early = unconfirmed.filter(({ at }) => at <= latest).toSorted((a, b) => msOf(a.at) - msOf(b.at));
  const trips = roundTripsIn(early.filter(({ move }) => !move)).filter((fills) =>
    fills.every(({ symbol }) => sum(fills.filter((each) => each.symbol === symbol).map(({ qty }) => qty)).eq(0)),
  );
  const found = early.flatMap((change): CountedTwice | [] => {
    const { move, cash } = change;
    if (move) return move.shown || explained.includes(move.id) ? [] : { amount: cash, kind: move.kind, moveId: move.id };
    const trip = trips.find((fills) => fills.at(-1) === change);
    return trip ? { amount: text(sum(trip.map((fill) => fill.cash))), kind: "fills" } : [];
  });
  return [...found.map((_, index) => found.slice(0, index + 1)), ...found.map((each) => [each])];
}

/**
 * The view with its rounding taken out, so that it can be compared exactly. Its cash becomes the first figure that it may be:
 * ours, ours without what has been counted twice or is being taken back, or ours at an earlier point.
 */
export function withoutRounding(state: AccountState, view: PortfolioView): PortfolioView {
  if (view.cashRounding === undefined) return view;
  const { gap, among } = cashGapTo(view, state);
  const extras = [totalOf(explanationsOf(state, null, false)), ...(state.unexplained ?? []).map(({ amount }) => dec(amount))];
  let undone = ZERO;
  for (const { cash } of state.unconfirmed.toSorted((a, b) => msOf(a.at) - msOf(b.at)).reverse()) {
    undone = undone.plus(cash);
    extras.push(undone);
  }
  extras.push(...mayBeInTakenCash(state).map(totalOf), dec(state.takenBack?.amount ?? 0).neg());
  const exactGap = among([ZERO, ...extras.map((extra) => extra.neg())]) ?? gap;
  return { ...view, cash: text(exactGap.plus(state.ledger.cash)) };
}

/** A change that was measured across a fill has rounding in it, which is left over once the venue has explained the rest. */
export function dropRoundedRemainders(draft: Draft, allowance: Decimal): void {
  const explained = draft.events.flatMap(({ type, body }) => (type === "cash.rebooked" && body.moveId ? body.changeId : []));
  for (const { id, amount } of draft.state.unexplained ?? []) {
    if (explained.includes(id) && dec(amount).abs().lte(allowance)) rebook(draft, { changeId: id, amount, as: "cancelled" });
  }
}

/**
 * For a view whose positions agree. If its cash differs only because the venue has now explained what we had already taken
 * from it, that is booked again, and the view is not behind. An undated one that came before the news needs equal amounts.
 */
export function explainWholeGap(draft: Draft, view: PortfolioView): void {
  const { state } = draft;
  if (!state.unexplained?.length || view.observedAt < (state.confirmedAt ?? "")) return;
  const countedTwice = gapTo(view, state).neg();
  const isOlder = state.unconfirmed.some(({ at }) => view.observedAt < at);
  if (isOlder && !view.undated) return;
  // Moves of both signs net out in the gap, so each is first set against its own change, whatever the gap.
  const pairings = [null, countedTwice].map((most) => explanationsOf(state, most, isOlder));
  for (const each of pairings.find((found) => found.length > 0 && totalOf(found).eq(countedTwice)) ?? []) rebook(draft, each);
}

/** Before the venue's figures are adopted. Their cash belongs to the mismatch, so it cannot show what was counted twice. */
export function explainEqualAmounts(draft: Draft): void {
  for (const each of explanationsOf(draft.state, null, true)) rebook(draft, each);
}

/** Brings our cash to that of a view whose positions agree, and which does not lag. */
export function followCash(draft: Draft, view: PortfolioView): void {
  const gap = (): Decimal => gapTo(view, draft.state);
  if (gap().eq(0)) return;
  const explanations = explanationsOf(draft.state, gap().neg(), false);
  for (const each of explanations) rebook(draft, each);
  if (gap().eq(0)) return;

  const explained = explanations.flatMap(({ moveId }) => moveId ?? []);
  const twice = mayBeInTakenCash(draft.state, explained).find((set) => gap().neg().eq(totalOf(set)));
  const doubt = view.undated && { doubtedUntil: plusSeconds(draft.now, UNDATED_LAG_SECONDS) };
  const { takenBack } = draft.state;
  if (takenBack && draft.now < takenBack.until && gap().eq(takenBack.amount))
    draft.emit("cash.caught_up", { amount: takenBack.amount, transfers: takenBack.transfers });
  else for (const each of twice ?? []) draft.emit("cash.counted_twice", { ...each, ...doubt });

  const recent = (draft.state.unexplained ?? []).filter((change) => !change.redated && !isPastGrace(draft, change));
  const mirrored = recent.findLast(({ amount }) => gap().neg().eq(amount));
  for (const { id, amount } of mirrored ? [mirrored] : recent.reverse()) {
    if (gap().times(amount).gte(0)) continue;
    rebook(draft, { changeId: id, amount: text(min(gap().abs(), dec(amount).abs()).times(dec(amount).s)), as: "cancelled" });
  }
  if (gap().eq(0)) return;
  const { state, now } = draft;
  const ahead = view.observedAt > now && { viewAt: view.observedAt };
  draft.emit("cash.unexplained", { changeId: state.version, amount: text(gap()), dayEndsAt: dayEndOf(state, now), ...ahead });
}

/** Small falls add up, so that a run of them is a break too. Fees that the venue has yet to list may be all of it. */
export function checkUnexplainedCash(draft: Draft, { accruedFees = "0" }: PortfolioView): void {
  const falls = fallsAmong(draft.state.unexplained).filter((fall) => !fall.reported && isPastGrace(draft, fall));
  if (!isNotable(min(totalOf(falls).plus(accruedFees), ZERO))) return;
  const cash = balanceOf(draft.state);
  const figures = { ours: text(dec(cash).minus(totalOf(falls))), theirs: cash };
  draft.emit("break.recorded", { kind: "cash_unexplained", symbol: "", ...figures, changeIds: falls.map(({ id }) => id) });
}

/** Books these falls again as transfers, on an operator's word. Gives how much was withdrawn. */
export function markAsTransfers(draft: Draft, falls: readonly UnexplainedCash[], by: string, note?: string): DecimalText {
  for (const { id, amount } of falls) rebook(draft, { changeId: id, amount, as: "transfer", by, note });
  // The result changes though equity does not, so no read would store it. A change that no reading holds yet brings its own.
  const { risk, marks, liquidationPrices, entryPrices, exposure, unexplained = [] } = draft.state;
  if (risk && falls.length > 0 && unexplained.every(({ highSince }) => highSince !== null))
    draft.emit("equity.read", {
      risk,
      marks,
      liquidationPrices,
      entryPrices,
      exposure,
      result: resultAt(draft.state, risk.equity),
    });
  return text(totalOf(falls).abs());
}
