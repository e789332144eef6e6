import { type Decimal, type DecimalText, dec, SMALLEST_STEP, text, ZERO } from "../decimal";
import { recordOf } from "../records";
import type { AccountState, Unconfirmed } from "../state/account-state";
import { qtyIn } from "../state/ledger";
import { type IsoTime, msOf, plusSeconds } from "../time";
import type { PortfolioView, VenueRead } from "../venue-read";
import { isFresh } from "../world/quotes";
import type { ShownPosition } from "../world/world";

// Whether a view of the portfolio that differs from our ledger is only behind it.

/** How long after a symbol's last fill an undated view that leaves it out is believed. */
export const UNDATED_LAG_SECONDS = 600;

/** The view to reconcile with. A read that failed in any part, or is stale, prunes and adopts nothing. */
export function trustedView(state: AccountState, read: VenueRead, now: IsoTime): PortfolioView | null {
  if (!read.portfolio || !read.activity || !read.book) return null;
  return isFresh(read.portfolio.observedAt, now, state.mandate.rules.maxPortfolioAgeSeconds) ? read.portfolio : null;
}

const changesIn = ({ unconfirmed }: AccountState, symbol: string): Unconfirmed[] =>
  unconfirmed.filter((change) => change.symbol === symbol);

/** Whether the view is dated less than so many seconds after one of the changes. */
const comesWithin = (view: PortfolioView, seconds: number, changes: readonly Unconfirmed[]): boolean =>
  changes.some(({ at }) => view.observedAt < plusSeconds(at, seconds));

/** Undoes the unconfirmed changes, newest first, looking for a point at which the view would have been right. */
function matchesEarlierPoint(state: AccountState, view: PortfolioView, excess: Record<string, DecimalText>): boolean {
  const cashDecides = Object.keys(excess).length === 0;
  const gaps = new Map<string, Decimal>(Object.entries(excess).map(([symbol, qty]) => [symbol, dec(qty)]));
  let cashGap = dec(view.cash).minus(state.ledger.cash);
  for (const change of state.unconfirmed.toSorted((a, b) => msOf(a.at) - msOf(b.at)).reverse()) {
    const gap = (gaps.get(change.symbol) ?? ZERO).plus(change.qty);
    if (gap.eq(0)) gaps.delete(change.symbol);
    else gaps.set(change.symbol, gap);
    cashGap = cashGap.plus(change.cash);
    if (gaps.size === 0 && (!cashDecides || cashGap.eq(0))) return true;
  }
  return false;
}

/**
 * An exit that sells shares which came with no fill leaves the ledger short, and the true view then matches an earlier point.
 * To take that view for an old one would have the next close buy. It is new if it has moved with the fills, so that it differs
 * as it did before them, or if it is flat where only our own exit made the ledger's position.
 */
function differsForGood(state: AccountState, view: PortfolioView, symbol: string): boolean {
  const theirs = dec(view.positions[symbol] ?? 0);
  const known = state.agreement.status === "mismatch" ? state.agreement.excess[symbol] : undefined;
  if (known !== undefined && theirs.minus(qtyIn(state.ledger, symbol)).eq(known)) return true;
  return theirs.eq(0) && changesIn(state, symbol).at(-1)?.pastFlat === true;
}

/** Whether the view's quantity of this symbol is the one that we had before some of its unconfirmed fills. */
export function isBehindIn(state: AccountState, view: PortfolioView, symbol: string): boolean {
  const gap = dec(view.positions[symbol] ?? 0).minus(qtyIn(state.ledger, symbol));
  if (gap.eq(0) || differsForGood(state, view, symbol)) return false;
  return matchesEarlierPoint({ ...state, unconfirmed: changesIn(state, symbol) }, view, { [symbol]: text(gap) });
}

const undatedLagOf = ({ mandate }: AccountState): number => Math.max(mandate.rules.settleGraceSeconds, UNDATED_LAG_SECONDS);

/** Nothing in such a view tells a frozen one from a true one, and adopting a frozen one would forget a real position. */
const isDoubtedIn = (state: AccountState, view: PortfolioView, symbol: string): boolean =>
  view.undated === true && comesWithin(view, undatedLagOf(state), changesIn(state, symbol)) && isBehindIn(state, view, symbol);

/**
 * Whether an undated view still shows shares that came with no fill, and that a fill has since taken off. Counted afresh, the
 * difference would grow by those shares, and they would be sold again.
 */
export function lagsBehindMismatch(state: AccountState, view: PortfolioView): boolean {
  const { agreement } = state;
  if (agreement.status !== "mismatch" || !view.undated) return false;
  return Object.entries(agreement.excess).some(([symbol, known]) => {
    const grown = dec(view.positions[symbol] ?? 0)
      .minus(qtyIn(state.ledger, symbol))
      .minus(known);
    const later = changesIn(state, symbol).filter(({ at }) => at >= agreement.since);
    const isRecent = comesWithin(view, undatedLagOf(state), later);
    return (
      isRecent &&
      grown.times(known).gt(0) &&
      matchesEarlierPoint({ ...state, unconfirmed: later }, view, { [symbol]: text(grown) })
    );
  });
}

/** `excess` is the view's quantities less ours. An operator can vouch for an undated view. */
export function isLagging(
  state: AccountState,
  view: PortfolioView,
  excess: Record<string, DecimalText>,
  vouchedFor: boolean,
): boolean {
  if (view.observedAt < (state.confirmedAt ?? "") || comesWithin(view, 0, state.unconfirmed)) return true;
  if (view.undated && vouchedFor) return false;
  const symbols = Object.keys(excess);
  if (view.undated && symbols.length > 0) return symbols.some((symbol) => isDoubtedIn(state, view, symbol));
  if (symbols.some((symbol) => differsForGood(state, view, symbol))) return false;

  const missed = symbols.length > 0 ? symbols.flatMap((symbol) => changesIn(state, symbol)) : state.unconfirmed;
  const seconds = view.undated ? undatedLagOf(state) : state.mandate.rules.settleGraceSeconds;
  return comesWithin(view, seconds, missed) && matchesEarlierPoint(state, view, excess);
}

/** What the view holds where the ledger is flat, unless it is known to be older, or is already counted as a mismatch. */
export function positionsOnlyInView(state: AccountState, read: VenueRead, now: IsoTime): Record<string, ShownPosition> {
  const { portfolio: view } = read;
  const { agreement } = state;
  // One of this very moment is older than nothing, though a clock that has just gone back may date other things after it.
  const mayBeOlder = view !== null && view.observedAt < now;
  if (!view || (mayBeOlder && view.observedAt < (state.confirmedAt ?? ""))) return {};
  const setAside = agreement.status === "mismatch" && lagsBehindMismatch(state, view);
  // A view that could be compared has been, and a newer one may have come since.
  if (agreement.status !== "lagging" && !setAside && trustedView(state, read, now)) return {};
  return recordOf(Object.keys(view.positions), (symbol) => {
    const qty = text(view.positions[symbol] ?? 0);
    const step = read.instruments[symbol]?.step ?? SMALLEST_STEP;
    const known = dec(qtyIn(state.ledger, symbol)).plus(setAside ? (agreement.excess[symbol] ?? 0) : 0);
    const onlyInView = known.abs().lt(step) && dec(qty).abs().gte(step);
    if (!onlyInView || (mayBeOlder && comesWithin(view, 0, changesIn(state, symbol)))) return undefined;
    return setAside || isDoubtedIn(state, view, symbol) ? { qty, doubted: true } : { qty };
  });
}
