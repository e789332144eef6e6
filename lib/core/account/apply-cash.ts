import { type Decimal, type DecimalText, dec, max, text, ZERO } from "../decimal";
import type { BodyOf } from "../events/events";
import { mapValues } from "../records";
import type { AccountState, Risk } from "../state/account-state";
import { countRebooking } from "../state/earnings";
import { chargeTrade, transferCoins } from "../state/ledger";
import type { Baselines } from "../state/loss-baselines";
import { isNotable, type Overrun, type UnexplainedCash } from "../state/unexplained-cash";
import { awaitConfirmation, takeCash } from "./apply-ledger";

// The part of `applyEvent` that books cash which no fill moved, and keeps the loss baselines right through it.

const MAX_UNEXPLAINED = 50;

const plus = (value: DecimalText, amount: Decimal | DecimalText): DecimalText => text(dec(value).plus(amount));

function addCash(state: AccountState, amount: Decimal | DecimalText): void {
  state.ledger = { ...state.ledger, cash: plus(state.ledger.cash, amount) };
}

export function changeUnexplained(state: Baselines, change: (each: UnexplainedCash) => Partial<UnexplainedCash>): void {
  if (state.unexplained) state.unexplained = state.unexplained.map((each) => ({ ...each, ...change(each) }));
}

/** A transfer moves every earlier reading with it, so it is neither a gain nor a loss. */
export function moveBaselines(state: Baselines, amount: Decimal | DecimalText): void {
  const { risk } = state;
  if (!risk) return;
  state.risk = {
    ...risk,
    equity: plus(risk.equity, amount),
    dayStartEquity: plus(risk.dayStartEquity, amount),
    peakEquity: plus(risk.peakEquity, amount),
  };
  changeUnexplained(state, ({ highSince }) => ({ highSince: highSince && plus(highSince, amount) }));
}

export function applyCashAdjustment(state: AccountState, { amount, time }: BodyOf<"cash.adjusted">): void {
  addCash(state, amount);
  moveBaselines(state, amount);
  takeCash(state, time);
}

export function applyRounding(state: AccountState, { rounding }: BodyOf<"portfolio.compared">): void {
  if (!rounding) return;
  const { settled, ...kept } = rounding;
  addCash(state, settled);
  state.cashRounding = kept;
}

export function applyCashMove(state: AccountState, { move, history, shown, inTrade, time }: BodyOf<"cash.moved">): void {
  if (history) return;
  const { kind, id, at, amount, symbol, qty } = move;
  if (qty !== undefined && symbol !== undefined) {
    state.ledger = transferCoins(state.ledger, symbol, qty, amount);
    moveBaselines(state, amount);
    if (!state.ledger.positions[symbol]) delete state.holdings[symbol];
    awaitConfirmation(state, { at, symbol, qty, cash: "0" }, time);
    return;
  }
  addCash(state, amount);
  if (kind === "transfer") moveBaselines(state, amount);
  if (inTrade && symbol !== undefined) state.ledger = chargeTrade(state.ledger, symbol, amount);
  awaitConfirmation(state, { at, symbol: "", qty: "0", cash: amount, move: { kind, id, ...(shown && { shown }) } }, time);
}

export function applyCountedTwice(
  state: AccountState,
  { amount, kind, doubtedUntil: until }: BodyOf<"cash.counted_twice">,
): void {
  const transfers = kind === "transfer" ? amount : "0";
  addCash(state, dec(amount).neg());
  if (kind === "transfer") moveBaselines(state, dec(amount).neg());
  if (until === undefined) return;
  const sameView = state.takenBack?.until === until ? state.takenBack : { amount: "0", transfers: "0" };
  state.takenBack = { amount: plus(sameView.amount, amount), transfers: plus(sameView.transfers, transfers), until };
}

export function applyCaughtUp(state: AccountState, { amount, transfers, time }: BodyOf<"cash.caught_up">): void {
  addCash(state, amount);
  moveBaselines(state, transfers);
  // It may have been a second move of the same size, which must not count again when it is listed.
  takeCash(state, time);
}

export function applyUnexplainedCash(state: AccountState, body: BodyOf<"cash.unexplained">): void {
  const { changeId: id, amount, dayEndsAt, viewAt, time: at } = body;
  const takenAs = dec(amount).gt(0) ? "transfer" : "loss";
  addCash(state, amount);
  if (takenAs === "transfer") moveBaselines(state, amount);

  const earlier = state.unexplained ?? [];
  const dropped = earlier.length < MAX_UNEXPLAINED ? undefined : (earlier.find((each) => !isNotable(each.amount)) ?? earlier[0]);
  // It stays as it was booked, so the venue's later word of it must not be counted as well.
  if (dropped && isNotable(dropped.amount)) takeCash(state, dropped.viewAt ?? dropped.at);
  const change = { id, at, ...(viewAt && { viewAt }), amount, takenAs, dayEndsAt, highSince: null } as const;
  state.unexplained = [...earlier.filter((each) => each !== dropped), change];
}

/** Moves only the readings from before the change. A day that began after it, and a peak set after it, already hold it. */
function moveEarlierBaselines(state: Baselines, risk: Risk, change: UnexplainedCash, amount: Decimal): void {
  const { highSince } = change;
  if (highSince === null) {
    moveBaselines(state, amount);
    return;
  }
  const movedHigh = (high: DecimalText): DecimalText => text(max(dec(high).plus(amount), dec(highSince)));
  const dayStartEquity = change.dayEndsAt === risk.dayEndsAt ? plus(risk.dayStartEquity, amount) : risk.dayStartEquity;
  state.risk = { ...risk, dayStartEquity, peakEquity: movedHigh(risk.peakEquity) };
  changeUnexplained(state, (each) => (each.id < change.id && each.highSince ? { highSince: movedHigh(each.highSince) } : {}));
}

function shrinkOverruns(risk: Risk, fall: UnexplainedCash, amount: Decimal): Risk {
  if (!risk.overruns) return risk;
  const shrunk = (overrun: Overrun): Overrun =>
    fall.id <= overrun.after || fall.id > overrun.upTo ? overrun : { ...overrun, amount: plus(overrun.amount, amount) };
  const overruns = mapValues(risk.overruns as Record<string, Overrun[]>, (list, code) =>
    code === "daily_loss" && fall.dayEndsAt !== risk.dayEndsAt ? list : list.map(shrunk).filter((each) => dec(each.amount).gt(0)),
  );
  return { ...risk, overruns };
}

/** `moved` of an unexplained change proved to be a transfer, or, with the sign turned, to be none. */
export function rebookBaselines(state: Baselines, change: UnexplainedCash, moved: Decimal): void {
  if (!state.risk) return;
  const risk = change.takenAs === "loss" ? shrinkOverruns(state.risk, change, moved) : state.risk;
  state.risk = risk;
  moveEarlierBaselines(state, risk, change, moved);
}

export function applyRebooking(state: AccountState, { changeId, amount, as, by, left }: BodyOf<"cash.rebooked">): void {
  if (by === undefined) {
    // What explains it, or takes it back, has moved the cash a second time.
    addCash(state, dec(amount).neg());
    if (as !== "charge") moveBaselines(state, dec(amount).neg());
  }
  const change = state.unexplained?.find(({ id }) => id === changeId);
  if (!change) return;
  // A change and the one that cancels it are both transfers, which together come to nothing.
  const moved = (as === "charge" ? ZERO : dec(amount)).minus(change.takenAs === "transfer" ? amount : 0);
  if (state.risk && !moved.eq(0)) {
    rebookBaselines(state, change, moved);
    if (change.highSince !== null) countRebooking(state, changeId, moved);
  }
  // An operator's word is kept, so that the venue's own, when it comes, does not move the baselines again.
  changeUnexplained(state, ({ id }) => (id !== changeId ? {} : by === undefined ? { amount: left } : { takenAs: "transfer" }));
  state.unexplained = state.unexplained?.filter((each) => !dec(each.amount).eq(0));
}
