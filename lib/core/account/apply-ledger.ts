import { type DecimalText, dec, text } from "../decimal";
import type { BodyOf } from "../events/events";
import type { AccountState, Unconfirmed } from "../state/account-state";
import { adoptPosition, bookFill, qtyIn, splitPosition } from "../state/ledger";
import type { IsoTime } from "../time";
import { applyHolding } from "./apply-holding";

// The part of `applyEvent` that moves cash and positions.

export function confirm(state: AccountState, viewAt: IsoTime): void {
  state.agreement = { status: "reconciled" };
  state.unconfirmed = [];
  if (state.confirmedAt === null || viewAt > state.confirmedAt) state.confirmedAt = viewAt;
}

function awaitConfirmation(state: AccountState, change: Unconfirmed, now: IsoTime): void {
  // A change dated in the future would make every view look as if it lagged.
  state.unconfirmed = [...state.unconfirmed, { ...change, at: change.at < now ? change.at : now }];
  if (state.agreement.status === "reconciled") state.agreement = { status: "lagging" };
}

export function applyFill(state: AccountState, { fill, history, step, time }: BodyOf<"fill.booked">): void {
  if (history) return;
  const { symbol, at } = fill;
  const before = state.ledger.positions[symbol];
  const booking = bookFill(state.ledger, fill, step);
  state.ledger = booking.ledger;
  awaitConfirmation(state, { at, symbol, qty: booking.qtyChange, cash: booking.cashChange }, time);
  applyHolding(state, fill, step, before, booking);
}

export function applySplit(state: AccountState, { split, by, rescale, time }: BodyOf<"split.booked">): void {
  const { symbol, ratio, at } = split;
  if (by === null) delete state.enteredSplits[symbol];
  else state.enteredSplits[symbol] = { ratio, at };
  if (rescale === "nothing") return;

  const before = qtyIn(state.ledger, symbol);
  state.ledger = splitPosition(state.ledger, symbol, ratio, rescale === "cost");
  const mark = state.marks[symbol];
  if (rescale === "cost" || dec(before).eq(0)) return;
  if (mark) state.marks[symbol] = text(dec(mark).div(ratio));
  awaitConfirmation(state, { at, symbol, qty: text(dec(qtyIn(state.ledger, symbol)).minus(before)), cash: "0" }, time);
}

function takeFigures(state: AccountState, { cash, positions, viewAt }: BodyOf<"portfolio.opened">): void {
  for (const [symbol, { qty, cost }] of Object.entries(positions)) state.ledger = adoptPosition(state.ledger, symbol, qty, cost);
  state.ledger = { ...state.ledger, cash };
  confirm(state, viewAt);
}

export function applyOpening(state: AccountState, body: BodyOf<"portfolio.opened">): void {
  takeFigures(state, body);
  state.openedAt = body.viewAt;
}

/** The baselines stay where they are, so the difference counts as a gain or a loss. */
export function applyAdoption(state: AccountState, body: BodyOf<"portfolio.adopted">): void {
  takeFigures(state, body);
  for (const symbol of Object.keys(body.positions)) state.adoptedAt[symbol] = { viewAt: body.viewAt, version: state.version };
}

/** A deposit or a withdrawal moves the baselines with it, so it is neither a gain nor a loss. */
export function applyCashAdjustment(state: AccountState, amount: DecimalText): void {
  const moved = (value: DecimalText): DecimalText => text(dec(value).plus(amount));
  state.ledger = { ...state.ledger, cash: moved(state.ledger.cash) };
  const { risk } = state;
  if (!risk) return;
  state.risk = {
    ...risk,
    equity: moved(risk.equity),
    dayStartEquity: moved(risk.dayStartEquity),
    peakEquity: moved(risk.peakEquity),
  };
}
