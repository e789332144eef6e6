import { dec, SMALLEST_STEP, text } from "../decimal";
import type { BodyOf } from "../events/events";
import { sameJson } from "../json-patch";
import { isMarketExit, isOpen, type Order } from "../order";
import { mapValues, recordOf } from "../records";
import { limitsLoss } from "../rules/loss-limits";
import type { AccountState } from "../state/account-state";
import { type ClosingFacts, isFlat, type LossClose, lossCloseOf, symbolsHeld } from "../state/closing";
import { isClosing } from "../state/stops-on-entries";
import type { LatchCode } from "../state/unexplained-cash";
import type { IsoTime } from "../time";
import type { VenueRead } from "../venue-read";
import type { Draft } from "./draft";
import { positionsOnlyInView } from "./view-lag";

// When the gate begins and stops closing every position, and what it keeps of that meanwhile.

/** Call it in the commit that sets or notes latches which are more than unexplained cash. */
export function beginLossCloses(draft: Draft, codes: readonly LatchCode[], group?: string): void {
  const { mandate, config } = draft.state;
  if (mandate.rules.onLoss !== "close" || config.evidence === "replay") return;
  // After a restore the baselines are the backup's, so a latch may count many days as one, or a loss that was since resumed.
  if (draft.state.haltedUntilReconciled) return;
  for (const code of codes) if (!lossCloseOf(draft.state, code, group)) draft.emit("loss_close.began", { code, group });
}

/** What a read could not show stays as it was. */
function factsAfter({ state, now }: Draft, read: VenueRead, isConfirmed: boolean): ClosingFacts {
  const before = state.closingFacts;
  const inView = read.portfolio ? positionsOnlyInView(state, read, now) : (before?.shown ?? {});
  const symbols = [...new Set([...symbolsHeld(state), ...Object.keys(inView)])].sort();
  const steps = { ...before?.steps, ...recordOf(symbols, (symbol) => read.instruments[symbol]?.step) };
  const shown = recordOf(Object.keys(inView), (symbol) => {
    const qty = dec(inView[symbol]?.qty ?? 0).abs();
    return qty.gte(steps[symbol] ?? SMALLEST_STEP) ? inView[symbol] : undefined;
  });
  const halted = symbols.filter((symbol) =>
    read.instruments[symbol] ? read.instruments[symbol].halted : before?.halted.includes(symbol),
  );
  const viewed = read.portfolio ? mapValues(read.portfolio.positions, (qty) => text(qty)) : (before?.viewed ?? {});
  return { isConfirmed, steps, shown, halted, viewed };
}

/** Stores what a read shows of what is left, and ends `onLoss` once that is nothing. */
export function noteClosing(draft: Draft, read: VenueRead, reconciled: boolean): void {
  if (!isClosing(draft.state)) return;
  const facts = factsAfter(draft, read, reconciled);
  if (!sameJson(facts, draft.state.closingFacts ?? null)) draft.emit("closing.noted", { facts });
  if (draft.state.lossCloses && reconciled && isFlat(draft.state)) draft.emit("loss_close.finished", {});
}

/** A group's resume ends its part, and so does leaving it. As with a latch, so does removing the limit. */
function isStillCalledFor({ mandate: { rules }, groups }: AccountState, { code, group }: LossClose): boolean {
  if (rules.onLoss !== "close") return false;
  if (group === undefined) return limitsLoss(rules, code);
  const standing = groups?.[group];
  if (!standing || standing.certainLossSeq === null) return false;
  return code === "drawdown" ? standing.drawdownLatched : standing.dailyLossUntil !== null;
}

/** Drops what no longer applies, after an event that may have ended the closing. `keeps` says which latches that event spares. */
export function reviewClosing(state: AccountState, keeps: (each: LossClose) => boolean = () => true): void {
  const lossCloses = (state.lossCloses ?? []).filter((each) => keeps(each) && isStillCalledFor(state, each));
  if (lossCloses.length > 0) state.lossCloses = lossCloses;
  else if (state.lossCloses) delete state.lossCloses;
  if (isClosing(state)) return;
  if (state.closingFacts) delete state.closingFacts;
  // The next flatten must not double a close that is still out.
  const stillOut = Object.entries(state.closeTries ?? {}).filter(
    ([, { status }]) => status !== "rejected" && status !== "recorded" && isOpen(status),
  );
  if (stillOut.length > 0) state.closeTries = Object.fromEntries(stillOut);
  else if (state.closeTries) delete state.closeTries;
}

export function applyLossCloseBegan(state: AccountState, { code, group, time }: BodyOf<"loss_close.began">): void {
  state.lossCloses = [...(state.lossCloses ?? []), { code, ...(group !== undefined && { group }), at: time }];
}

export function applyClosingFacts(state: AccountState, { facts }: BodyOf<"closing.noted">): void {
  state.closingFacts = facts;
  if (!state.closeTries) return;
  state.closeTries = mapValues(state.closeTries, ({ viewedBefore, ...tried }, symbol) => {
    const viewed = facts.viewed?.[symbol];
    const isUnmoved = tried.status !== "filled" || viewed === viewedBefore;
    return viewed && isUnmoved ? { ...tried, viewedBefore: viewed } : tried;
  });
}

export function applyCloseTried(state: AccountState, body: BodyOf<"closing.tried">): void {
  const { symbol, close: decisionId, status, reason, futile, time } = body;
  const tried = { decisionId, orderId: decisionId, status, at: time, futile, ...(reason && { reason }) };
  const viewedBefore = state.closingFacts?.viewed?.[symbol];
  state.closeTries = { ...state.closeTries, [symbol]: { ...tried, ...(viewedBefore && { viewedBefore }) } };
}

/** Keeps the gate's close in step with its order, and with the orders that close its rest. */
export function followCloseTry(state: AccountState, order: Order, at: IsoTime, event: { isNew?: true; reason?: string }): void {
  const { symbol } = order.payload;
  const tried = state.closeTries?.[symbol];
  if (!tried) return;
  const goesOn = event.isNew && isMarketExit(order) && state.orders[tried.orderId]?.rest?.requestId === order.requestId;
  if (!goesOn && (order.decisionId !== tried.orderId || order.status === tried.status)) return;
  const { reason: _, ...kept } = tried;
  // One that proves never to have arrived has done its waiting since it fell into doubt.
  const since = order.status === "not_placed" && !event.isNew ? tried.at : at;
  const next = { ...kept, orderId: order.decisionId, status: order.status, at: since };
  state.closeTries = { ...state.closeTries, [symbol]: { ...next, ...(event.reason && { reason: event.reason }) } };
  reviewClosing(state);
}
