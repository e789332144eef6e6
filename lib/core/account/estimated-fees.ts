import { type Decimal, type DecimalText, dec, max, min, rounded, text, ZERO } from "../decimal";
import { groupBy } from "../records";
import { DERIVED_PLACES } from "../round-trip";
import type { AccountState, EstimatedFee, Unconfirmed } from "../state/account-state";
import { qtyIn } from "../state/ledger";
import { fallsAmong, totalOf } from "../state/unexplained-cash";
import { msOf, plusDays, secondsBetween } from "../time";
import { type Activity, cashKey, type PortfolioView, type StatedFee, type VenueRead } from "../venue-read";
import { bookActivity, type Recalled } from "./activity";
import { bookCashMove } from "./cash";
import { Draft } from "./draft";
import { excessOf } from "./reconcile";
import { isBehindIn } from "./view-lag";

// Some venues take a fill's fee out of their balances, and list it only hours later. Such a fill comes with an estimate,
// and the balances say what it really paid. The listed fee then counts only as far as the balances have yet to be explained.

/** A fee that the venue has neither taken nor stated by then was not charged. */
const LAPSE_DAYS = 5;
/** The account's state must not grow without limit. Past this many, the oldest lapse early. */
const MAX_ESTIMATES = 500;
/** A venue may round its cash to the cent. */
const ROUNDING = "0.005";
/** A fall of less than this share of the estimates is rounding, and not their fee. */
const LEAST_SHARE = "0.05";
/** A fall of more than this multiple of the estimates has another cause. */
const MOST_MULTIPLE = 2;

/** A read takes several requests, so its balances may lack what happened this shortly before it. */
const TEAR_SECONDS = 5;

interface Known {
  bookedIds: ReadonlySet<string>;
  recalled: Recalled;
}

/** By fill id: the fee that was paid, or null if the venue has not taken it yet. */
type PaidFees = Map<string, DecimalText | null>;

const estimatesOf = (state: AccountState): EstimatedFee[] => state.estimatedFees ?? [];
const deferredOf = (state: AccountState): EstimatedFee[] => estimatesOf(state).filter(({ deferred }) => deferred);

/** The view as it will be once the venue has taken the fees that the ledger already counts. */
export function lessDeferredFees(state: AccountState, view: PortfolioView): PortfolioView {
  const deferred = deferredOf(state);
  return deferred.length === 0 ? view : { ...view, cash: text(dec(view.cash).minus(totalOf(deferred))) };
}

const cashShortfall = (state: AccountState, view: PortfolioView): Decimal =>
  dec(state.ledger.cash).minus(lessDeferredFees(state, view).cash);

/** In proportion to the estimates. The last takes what rounding left. */
function share(total: Decimal, estimates: readonly EstimatedFee[]): [string, DecimalText][] {
  const whole = totalOf(estimates);
  let left = total;
  return estimates.map(({ fillId, amount }, index) => {
    const part = index === estimates.length - 1 ? left : total.times(amount).div(whole).round(DERIVED_PLACES);
    left = left.minus(part);
    return [fillId, text(part)];
  });
}

/** What each earlier point of the ledger lacks of these changes, nearest point first. */
function undone(changes: readonly Unconfirmed[], part: "qty" | "cash"): Decimal[] {
  let total = ZERO;
  const newestFirst = changes.toSorted((a, b) => msOf(a.at) - msOf(b.at)).reverse();
  return newestFirst.map((change) => {
    total = total.plus(change[part]);
    return total;
  });
}

/** Whether the view may lack changes that are small enough to pass for a part of the fees. */
function mayBeTorn(changes: readonly Unconfirmed[], part: "qty" | "cash", view: PortfolioView, estimated: Decimal): boolean {
  const recent = changes.filter(({ at }) => Math.abs(secondsBetween(at, view.observedAt)) < TEAR_SECONDS);
  return undone(recent, part).some((lacked) => !lacked.eq(0) && lacked.abs().lte(estimated.times(MOST_MULTIPLE)));
}

function paidInAsset(state: AccountState, view: PortfolioView, symbol: string, estimates: EstimatedFee[]): PaidFees {
  const theirs = dec(view.positions[symbol] ?? 0);
  const paid = totalOf(estimates).plus(qtyIn(state.ledger, symbol)).minus(theirs);
  const changes = state.unconfirmed.filter((change) => change.symbol === symbol);
  // A round trip ends as flat as it began, so a flat view is no sign of a lag.
  const lags = !theirs.eq(0) && (isBehindIn(state, view, symbol) || mayBeTorn(changes, "qty", view, totalOf(estimates)));
  return new Map(lags || paid.lt(0) || paid.gt(totalOf(estimates).times(MOST_MULTIPLE)) ? [] : share(paid, estimates));
}

function paidInCash(state: AccountState, view: PortfolioView, estimates: EstimatedFee[], stated: readonly StatedFee[]): PaidFees {
  const estimated = totalOf(estimates);
  const shortfall = cashShortfall(state, view);
  const lags = undone(state.unconfirmed, "cash").some((lacked) => lacked.minus(shortfall).abs().lte(ROUNDING));
  if (estimates.length === 0 || lags || mayBeTorn(state.unconfirmed, "cash", view, estimated)) return new Map();
  const fall = estimated.plus(shortfall);
  const forEarlier = deferredOf(state).length > 0 ? totalOf(stated) : ZERO;
  const paid = fall.plus(ROUNDING).gte(forEarlier) ? fall.minus(forEarlier) : fall;
  if (paid.abs().lte(max(estimated.times(LEAST_SHARE), dec(ROUNDING))))
    return new Map(estimates.map(({ fillId }) => [fillId, null]));
  return new Map(paid.lt(0) || paid.gt(estimated.times(MOST_MULTIPLE)) ? [] : share(paid, estimates));
}

/** A fill that the view does not show yet is left out, and keeps its estimate. */
function paidFees(state: AccountState, view: PortfolioView, statedInCash: readonly StatedFee[]): PaidFees {
  const open = estimatesOf(state).filter(({ deferred }) => !deferred);
  const inAsset = groupBy(
    open.filter((each) => each.inAsset),
    ({ symbol }) => symbol,
  );
  // A position that differs may have been paid for out of the same cash.
  const othersAgree = Object.keys(excessOf(state, view)).every((symbol) => inAsset.has(symbol));
  const inCash = open.filter((each) => othersAgree && !each.inAsset);
  return new Map([
    ...[...inAsset].flatMap(([symbol, estimates]) => [...paidInAsset(state, view, symbol, estimates)]),
    ...paidInCash(state, view, inCash, statedInCash),
  ]);
}

function withPaidFee(item: Activity, paid: PaidFees): Activity {
  const fee = paid.get(item.id);
  if (item.kind !== "fill" || !fee) return item;
  const { feeEstimated: _, ...fill } = item;
  return fill.feeInAsset === undefined ? { ...fill, fee } : { ...fill, feeInAsset: fee };
}

/** Of the charge that takes the place of a fill's estimated fee. */
export const STATED_FEE_LABEL = "trading fee";

/** With `chargedApart`, a charge of its own takes the fee out of the cash, so all of the estimate goes back. */
function correct(draft: Draft, fillId: string, fee: DecimalText, chargedApart = false): void {
  const estimates = estimatesOf(draft.state);
  const estimate = estimates.find((each) => each.fillId === fillId);
  if (!estimate) return;
  const { symbol, amount, inAsset, trade: closed } = estimate;
  const saved = text(dec(amount).minus(fee));
  const named = { id: `fee-${fillId}`, symbol, fill: { id: fillId, fee } };
  if (inAsset) {
    draft.emit("fee.corrected", { ...named, qty: saved, cash: "0", net: "0" });
    return;
  }
  const stillEstimated = estimates.some((each) => each !== estimate && each.trade?.id === closed?.id);
  const trade = closed && { ...closed, net: rounded(dec(closed.net).plus(saved), DERIVED_PLACES) };
  if (trade && !stillEstimated) delete trade.feeEstimated;
  draft.emit("fee.corrected", { ...named, qty: "0", cash: chargedApart ? amount : saved, net: saved, trade });
}

/** A stated fee names no fill. It is taken for the closest estimate that covers it, or else for several of them together. */
function correctDeferred(draft: Draft, { amount, at }: StatedFee): void {
  const earlier = deferredOf(draft.state).filter((each) => each.at <= at);
  const closest = earlier
    .filter((each) => dec(each.amount).gte(amount))
    .sort((a, b) => dec(a.amount).cmp(b.amount))
    .slice(0, 1);
  for (const [fillId, fee] of share(dec(amount), closest.length > 0 ? closest : earlier)) correct(draft, fillId, fee, true);
}

function bookStatedInCash(draft: Draft, view: PortfolioView, stated: readonly StatedFee[]): void {
  const fall = cashShortfall(draft.state, view);
  // A larger fall may be a view that lags. The fees are delivered again.
  if (fall.gt(totalOf(stated).plus(ROUNDING))) return;
  let toExplain = deferredOf(draft.state).length > 0 ? fall.minus(totalOf(fallsAmong(draft.state.unexplained))) : fall;
  for (const fee of stated.toSorted((a, b) => dec(b.amount).cmp(a.amount))) {
    if (toExplain.plus(ROUNDING).lt(fee.amount)) continue;
    toExplain = toExplain.minus(fee.amount);
    correctDeferred(draft, fee);
    const { id, at, amount } = fee;
    bookCashMove(draft, { kind: "charge", id, at, amount: text(dec(amount).neg()), label: STATED_FEE_LABEL });
  }
}

function bookStatedInAsset(draft: Draft, view: PortfolioView, symbol: string, stated: readonly StatedFee[]): void {
  const shortfall = (): Decimal => dec(qtyIn(draft.state.ledger, symbol)).minus(view.positions[symbol] ?? 0);
  if (shortfall().gt(totalOf(stated)) || isBehindIn(draft.state, view, symbol)) return;
  for (const { id, amount } of stated) {
    const taken = min(shortfall(), dec(amount));
    if (taken.gt(0)) draft.emit("fee.corrected", { id, symbol, qty: text(taken.neg()), cash: "0", net: "0" });
  }
}

/** Books what is new, each fill with the fee that the view shows it to have paid, and corrects earlier estimates. */
export function bookActivityAndFees(draft: Draft, read: VenueRead, view: PortfolioView | null, known: Known): void {
  const { items = [], statedFees = [] } = read.activity ?? {};
  const stated = statedFees.filter((fee) => !known.bookedIds.has(cashKey(fee)));
  const book = (into: Draft, booked: readonly Activity[]): void =>
    bookActivity(into, booked, read, known, view && lessDeferredFees(into.state, view));
  const hasEstimate = (item: Activity): boolean => item.kind === "fill" && !!item.feeEstimated && !known.bookedIds.has(item.id);
  const concernsFees = stated.length > 0 || estimatesOf(draft.state).length > 0 || items.some(hasEstimate);
  if (!view || !concernsFees || draft.state.openedAt === null) {
    book(draft, items);
    return;
  }

  const statedInCash = stated.filter(({ symbol }) => symbol === undefined);
  const trial = new Draft(draft.account, draft.state, draft.now);
  book(trial, items);
  const paid = paidFees(trial.state, view, statedInCash);
  const asPaid = items.map((item) => withPaidFee(item, paid));
  book(draft, asPaid);
  for (const [fillId, fee] of paid) if (fee !== null) correct(draft, fillId, fee);
  const fillIds = [...paid.keys()].filter((fillId) => paid.get(fillId) === null);
  if (fillIds.length > 0) draft.emit("fee.deferred", { fillIds });

  bookStatedInCash(draft, view, statedInCash);
  for (const [symbol, fees] of groupBy(stated, (fee) => fee.symbol)) if (symbol) bookStatedInAsset(draft, view, symbol, fees);

  const deferred = deferredOf(draft.state);
  const lapsed = deferred.filter(
    ({ at }, index) => plusDays(at, LAPSE_DAYS) < draft.now || index < deferred.length - MAX_ESTIMATES,
  );
  for (const { fillId } of lapsed) correct(draft, fillId, "0");
}
