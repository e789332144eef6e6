import { dec, text } from "../decimal";
import type { BodyOf } from "../events/events";
import type { AccountState, EstimatedFee } from "../state/account-state";
import { adoptPosition, type Ledger, qtyIn } from "../state/ledger";

// The part of `applyEvent` that keeps the estimated fees, and corrects the ledger for them.

function setEstimates(state: AccountState, estimates: EstimatedFee[]): void {
  if (estimates.length > 0) state.estimatedFees = estimates;
  else delete state.estimatedFees;
}

/** Whether this estimate is inside the net of the symbol's open trade. */
export const isInOpenTrade = (estimate: EstimatedFee, symbol: string): boolean =>
  estimate.symbol === symbol && !estimate.inAsset && !estimate.trade;

export function applyEstimate(state: AccountState, { fill, history, trade }: BodyOf<"fill.booked">): void {
  if (history || !(fill.feeEstimated || state.estimatedFees)) return;
  const { id: fillId, symbol, at, fee, feeInAsset } = fill;
  const added = fill.feeEstimated ? [{ fillId, symbol, at, amount: feeInAsset ?? fee, inAsset: feeInAsset !== undefined }] : [];
  const estimates = [...(state.estimatedFees ?? []), ...added];
  setEstimates(
    state,
    estimates.map((each) => (trade && isInOpenTrade(each, symbol) ? { ...each, trade } : each)),
  );
}

export function applyDeferral(state: AccountState, { fillIds }: BodyOf<"fee.deferred">): void {
  setEstimates(
    state,
    (state.estimatedFees ?? []).map((each) => (fillIds.includes(each.fillId) ? { ...each, deferred: true } : each)),
  );
}

/** Once the venue's figures are taken with a difference in them, they cannot say what a fill paid. Its trade stays estimated. */
export function giveUpEstimates(state: AccountState): void {
  setEstimates(state, state.estimatedFees?.filter(({ deferred }) => deferred) ?? []);
}

/** What a position cost stays the same, whatever part of it the fee took. */
function correctedLedger(ledger: Ledger, { symbol, qty, net, trade: closed }: BodyOf<"fee.corrected">): Ledger {
  if (closed) return ledger;
  const position = ledger.positions[symbol];
  const held = dec(qtyIn(ledger, symbol)).plus(qty);
  if (!position || held.times(position.qty).lte(0)) return adoptPosition(ledger, symbol, text(held), "0");
  const { trade } = position;
  const corrected = {
    ...trade,
    peakQty: text(dec(trade.peakQty).plus(qty)),
    entryQty: text(dec(trade.entryQty).plus(qty)),
    net: text(dec(trade.net).plus(net)),
  };
  return { ...ledger, positions: { ...ledger.positions, [symbol]: { ...position, qty: text(held), trade: corrected } } };
}

export function applyFeeCorrection(state: AccountState, body: BodyOf<"fee.corrected">): void {
  const { fill, cash, trade } = body;
  state.ledger = { ...correctedLedger(state.ledger, body), cash: text(dec(state.ledger.cash).plus(cash)) };
  const others = (state.estimatedFees ?? []).filter(({ fillId }) => fillId !== fill?.id);
  setEstimates(
    state,
    others.map((each) => (trade && each.trade?.id === trade.id ? { ...each, trade } : each)),
  );
}
