import { type Decimal, type DecimalText, dec, text, ZERO } from "../decimal";
import { sameJson } from "../json-patch";
import { keysOfEither, mapValues, recordOf } from "../records";
import type { AccountState, Agreement } from "../state/account-state";
import { avgCostOf, qtyIn } from "../state/ledger";
import { type IsoTime, msOf, plusSeconds } from "../time";
import type { PortfolioView, VenueRead } from "../venue-read";
import { isSane, midOf } from "../world/quotes";
import { explainEqualAmounts, explainWholeGap, followCash } from "./cash";
import type { Draft } from "./draft";

type Excess = Record<string, DecimalText>;

/** How long after the newest fill an operator may vouch for an undated view that leaves it out. */
export const UNDATED_LAG_SECONDS = 600;

/** The venue's cash, and both quantities of each symbol that differs. */
export interface PortfolioDifference {
  cash: DecimalText;
  positions: Record<string, { ours: DecimalText; theirs: DecimalText }>;
}

/** An operator's word to take the venue's figures now. With `shown`, it holds for exactly that difference. */
export interface Acceptance {
  by: string;
  shown?: PortfolioDifference;
}

function excessOf(state: AccountState, view: PortfolioView): Excess {
  return recordOf(keysOfEither(state.ledger.positions, view.positions), (symbol) => {
    const [ours, theirs] = [qtyIn(state.ledger, symbol), view.positions[symbol] ?? "0"];
    return ours === theirs || dec(ours).eq(theirs) ? undefined : text(dec(theirs).minus(ours));
  });
}

export function differenceOf(state: AccountState, view: PortfolioView): PortfolioDifference {
  const positions = mapValues(excessOf(state, view), (_, symbol) => ({
    ours: qtyIn(state.ledger, symbol),
    theirs: text(view.positions[symbol] ?? 0),
  }));
  return { cash: text(view.cash), positions };
}

/** Undoes the unconfirmed fills, newest first, looking for a point at which the view would have been right. */
function matchesEarlierPoint(state: AccountState, view: PortfolioView, excess: Excess): boolean {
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

/** Whether the view's quantity of this symbol is the one that we had before some of its unconfirmed fills. */
export function isBehindIn(state: AccountState, view: PortfolioView, symbol: string): boolean {
  const gap = dec(view.positions[symbol] ?? 0).minus(qtyIn(state.ledger, symbol));
  const unconfirmed = state.unconfirmed.filter((change) => change.symbol === symbol);
  return !gap.eq(0) && matchesEarlierPoint({ ...state, unconfirmed }, view, { [symbol]: text(gap) });
}

function isLagging(state: AccountState, view: PortfolioView, excess: Excess, vouchedFor: boolean): boolean {
  if (view.observedAt < (state.confirmedAt ?? "")) return true;
  const newest = state.unconfirmed
    .map(({ at }) => at)
    .sort()
    .at(-1);
  if (newest === undefined) return false;
  if (view.observedAt < newest) return true;
  const isPast = (seconds: number): boolean => view.observedAt >= plusSeconds(newest, seconds);
  const { settleGraceSeconds } = state.mandate.rules;
  if (!view.undated) return !isPast(settleGraceSeconds) && matchesEarlierPoint(state, view, excess);

  // No wait proves that such a view is newer than the fills, and adopting it would forget a position that is real.
  if (vouchedFor && isPast(Math.max(settleGraceSeconds, UNDATED_LAG_SECONDS))) return false;
  return matchesEarlierPoint(state, view, excess) || Object.keys(excess).some((symbol) => isBehindIn(state, view, symbol));
}

function compareWithView(state: AccountState, view: PortfolioView, now: IsoTime, vouchedFor = false): Agreement {
  const excess = excessOf(state, view);
  const positionsAgree = Object.keys(excess).length === 0;
  if (positionsAgree && dec(view.cash).eq(state.ledger.cash)) return { status: "reconciled" };
  if (isLagging(state, view, excess, vouchedFor)) return { status: "lagging" };
  if (positionsAgree) return { status: "reconciled" };

  // Each new difference gets the whole grace period.
  const before = state.agreement;
  const known = before.status === "mismatch" && Object.entries(excess).every(([symbol, qty]) => before.excess[symbol] === qty);
  return { status: "mismatch", since: known ? before.since : now, excess, venueCash: view.cash };
}

function unitCostOf(state: AccountState, read: VenueRead, symbol: string): DecimalText {
  const held = state.ledger.positions[symbol];
  const quote = read.quotes[symbol];
  // While a position stays on its side, its cost stays ours: a split entered later rescales it from there.
  if (
    held &&
    dec(held.qty)
      .times(read.portfolio?.positions[symbol] ?? 0)
      .gt(0)
  )
    return avgCostOf(held);
  return read.portfolio?.costs[symbol] ?? (isSane(quote) ? text(midOf(quote)) : "0");
}

export function openPortfolio(draft: Draft, read: VenueRead, view: PortfolioView): void {
  const positions = mapValues(view.positions, (qty, symbol) => ({ qty: text(qty), cost: unitCostOf(draft.state, read, symbol) }));
  draft.emit("portfolio.opened", { cash: text(view.cash), positions, viewAt: view.observedAt });
}

function adopt(draft: Draft, read: VenueRead, view: PortfolioView, excess: Excess, by: string | null): void {
  const positions = mapValues(excess, (_, symbol) => ({
    ours: qtyIn(draft.state.ledger, symbol),
    qty: text(view.positions[symbol] ?? 0),
    cost: unitCostOf(draft.state, read, symbol),
  }));
  const before = draft.state.ledger.positions;
  explainEqualAmounts(draft);
  draft.emit("portfolio.adopted", { cash: text(view.cash), positions, viewAt: view.observedAt, by });
  for (const [symbol, { ours, qty }] of Object.entries(positions)) {
    draft.emit("break.recorded", { kind: "position_mismatch", symbol, ours, theirs: qty, by: by ?? undefined });
    const changedSide = dec(ours).times(qty).lt(0) && before[symbol]?.exitAheadAt === undefined;
    if (changedSide && draft.state.holdings[symbol]) draft.emit("holding.set", { symbol, since: null });
  }
}

/** Sets the venue's portfolio against our ledger. With an acceptance, an unexplained difference does not wait out its grace. */
export function reconcilePortfolio(draft: Draft, read: VenueRead, view: PortfolioView, acceptance: Acceptance | null): void {
  const versionBefore = draft.state.version;
  if (Object.keys(excessOf(draft.state, view)).length === 0) explainWholeGap(draft, view);
  const agreement = compareWithView(draft.state, view, draft.now, acceptance !== null && !acceptance.shown);
  if (agreement.status === "mismatch") {
    const graceOver = plusSeconds(agreement.since, draft.state.mandate.rules.settleGraceSeconds) <= draft.now;
    const accepted = acceptance !== null && (!acceptance.shown || sameJson(acceptance.shown, differenceOf(draft.state, view)));
    if (graceOver || accepted) {
      adopt(draft, read, view, agreement.excess, accepted ? acceptance.by : null);
      return;
    }
  }
  if (agreement.status === "reconciled") followCash(draft, view);
  if (draft.state.version !== versionBefore || !sameJson(agreement, draft.state.agreement))
    draft.emit("portfolio.compared", { agreement, viewAt: view.observedAt });
}
