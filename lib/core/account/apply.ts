import { dec, max, text } from "../decimal";
import type { BodyOf, NewEvent } from "../events/events";
import type { Order } from "../order";
import { mandateSchema } from "../rules";
import type { AccountState, FeedProblem } from "../state/account-state";
import { countReading } from "../state/earnings";
import { EMPTY_LEDGER } from "../state/ledger";
import {
  applyCashAdjustment,
  applyCashMove,
  applyCaughtUp,
  applyCountedTwice,
  applyRebooking,
  applyRounding,
  applyUnexplainedCash,
  changeUnexplained,
} from "./apply-cash";
import { applyDeferral, applyEstimate, applyFeeCorrection, giveUpEstimates } from "./apply-fees";
import { applyAdoption, applyFill, applyOpening, applySplit, confirm } from "./apply-ledger";
import { applyClockSetBack } from "./clock-set-back";
import { applyCloseTried, applyClosingFacts, applyLossCloseBegan, followCloseTry, reviewClosing } from "./closing";
import { applyContracts } from "./contracts";
import { applyFeePaid } from "./fee-in";

function openedState({ config, time }: BodyOf<"account.opened">): AccountState {
  return {
    config,
    version: 1,
    // The first mandate lands in the same commit. Until it does, nothing may be entered.
    mandate: { version: 0, hash: "", at: time, rules: mandateSchema.parse({ symbols: [] }) },
    halt: null,
    openedAt: null,
    ledger: EMPTY_LEDGER,
    unconfirmed: [],
    agreement: { status: "reconciled" },
    confirmedAt: null,
    adoptedAt: {},
    enteredSplits: {},
    activityCursor: null,
    readsApplied: 0,
    feed: { market: null, marketSince: time, problems: [] },
    holdings: {},
    exits: {},
    marks: {},
    risk: null,
    dailyLossUntil: null,
    drawdownLatched: false,
    orders: {},
    outsideOrders: [],
    legs: [],
    unprotected: [],
    instructions: {},
    holds: {},
    follows: null,
  };
}

/** A copy that `applyEvent` may change. It replaces what these records hold, and never edits it. */
export function writableCopy(state: AccountState): AccountState {
  return {
    ...state,
    adoptedAt: { ...state.adoptedAt },
    enteredSplits: { ...state.enteredSplits },
    holdings: { ...state.holdings },
    exits: { ...state.exits },
    marks: { ...state.marks },
    orders: { ...state.orders },
    instructions: { ...state.instructions },
    holds: { ...state.holds },
  };
}

function applyInstruction(state: AccountState, { decisionId, instruction }: BodyOf<"instruction.given">): void {
  const entry = state.orders[decisionId];
  if (instruction.kind !== "cancel_leg" && instruction.entryQty !== undefined) {
    if (entry) track(state, { ...entry, legsAskedFor: text(dec(instruction.entryQty).plus(entry.closedByLegs ?? 0)) });
    state.instructions[decisionId] = instruction;
    return;
  }
  // A stop that never reached the venue must not be sent after the one that replaces it.
  for (const [id, earlier] of Object.entries(state.instructions)) {
    const replaced = instruction.kind === "set_stop" && earlier.kind !== "cancel_leg" && earlier.symbol === instruction.symbol;
    if (replaced) delete state.instructions[id];
  }
  state.instructions[decisionId] = instruction;
}

function applyFeed(state: AccountState, { problems, market, time }: BodyOf<"feed.changed">): void {
  const keyOf = ({ code, symbol = "" }: FeedProblem): string => `${code} ${symbol}`;
  const began = new Map(state.feed.problems.map((problem) => [keyOf(problem), problem.since]));
  state.feed = {
    market,
    marketSince: market === state.feed.market ? state.feed.marketSince : time,
    problems: problems.map((problem) => ({ ...problem, since: began.get(keyOf(problem)) ?? time })),
  };
}

function applyReading(
  state: AccountState,
  { risk, marks, liquidationPrices, exposure, entryPrices }: BodyOf<"equity.read">,
): void {
  countReading(state, risk.equity);
  if (exposure) state.exposure = exposure;
  if (entryPrices) state.entryPrices = entryPrices;
  else if (state.entryPrices) delete state.entryPrices;
  state.risk = risk;
  state.marks = { ...marks };
  if (liquidationPrices) state.liquidationPrices = liquidationPrices;
  else if (state.liquidationPrices) delete state.liquidationPrices;
  changeUnexplained(state, ({ highSince }) => ({ highSince: text(max(dec(highSince ?? risk.equity), dec(risk.equity))) }));
}

function resetPeak(state: AccountState, peakEquity: string): void {
  if (state.risk) state.risk = { ...state.risk, peakEquity };
  changeUnexplained(state, () => ({ highSince: peakEquity }));
}

function applyStanding(state: AccountState, { group, standing }: BodyOf<"group.noted">): void {
  const { [group]: _, ...others } = state.groups ?? {};
  state.groups = standing ? { ...others, [group]: standing } : others;
}

function track(state: AccountState, order: Order): void {
  state.orders[order.decisionId] = order;
}

/** Folds one event into an account's state, in place. This is the only way in which that state changes. */
export function applyEvent(state: AccountState | null, event: NewEvent): AccountState | null {
  if (event.type === "account.opened") return openedState(event.body);
  if (!state) return null;

  switch (event.type) {
    case "history.chunk":
    case "snapshot.taken":
    case "reading.shown":
    case "call.refused":
    case "decision.noted":
    case "decision.reviewed":
    case "memory.recorded":
    case "memory.retired":
    case "memory.recalled":
    case "claims.delivered":
    case "agent.silent":
    case "limit.neared":
    case "hold.expiring":
      // Looking changes nothing, so it conflicts with nothing.
      return state;
    case "mandate.set":
      if (!event.mandate) throw new Error(`Mandate ${event.body.hash} was not loaded with its event.`);
      state.mandate = { version: event.body.version, hash: event.body.hash, at: event.body.time, rules: event.mandate };
      reviewClosing(state);
      break;
    case "halt.set":
      state.halt = { level: event.body.level, by: event.body.by, at: event.body.time };
      if (event.body.note) state.halt.note = event.body.note;
      if (event.body.untilReconciled) state.haltedUntilReconciled = true;
      reviewClosing(state);
      break;
    case "halt.lifted":
      state.halt = null;
      if (state.haltedUntilReconciled) delete state.haltedUntilReconciled;
      state.drawdownLatched = false;
      if (event.body.peakEquity !== null) resetPeak(state, event.body.peakEquity);
      reviewClosing(state, ({ group }) => group !== undefined);
      break;
    case "group.noted":
      applyStanding(state, event.body);
      reviewClosing(state);
      break;
    case "loss_close.began":
      applyLossCloseBegan(state, event.body);
      break;
    case "loss_close.finished":
      reviewClosing(state, () => false);
      break;
    case "closing.noted":
      applyClosingFacts(state, event.body);
      break;
    case "closing.tried":
      applyCloseTried(state, event.body);
      break;
    case "hold.opened": {
      const { decisionId, fingerprint, time, expiresAt } = event.body;
      state.holds[decisionId] = { fingerprint, openedAt: time, expiresAt };
      break;
    }
    case "hold.approved": {
      const hold = state.holds[event.body.decisionId];
      if (hold) state.holds[event.body.decisionId] = { ...hold, approvedBy: event.body.person };
      break;
    }
    case "hold.ended":
      delete state.holds[event.body.decisionId];
      break;
    case "order.placed":
      if (!event.body.sent) break;
      track(state, event.body.order);
      followCloseTry(state, event.body.order, event.body.time, { isNew: true });
      break;
    case "order.moved": {
      const { order, time, answer, note } = event.body;
      track(state, order);
      followCloseTry(state, order, time, { reason: answer && "reason" in answer ? answer.reason : note });
      break;
    }
    case "order.looked_up": {
      const order = state.orders[event.body.decisionId];
      if (order) track(state, { ...order, lookup: event.body.result });
      break;
    }
    case "decision.settled":
      delete state.orders[event.body.decisionId];
      state.follows = event.body.requestId;
      break;
    case "instruction.given":
      applyInstruction(state, event.body);
      break;
    case "instruction.answered":
    case "instruction.dropped":
      delete state.instructions[event.body.decisionId];
      break;
    case "venue.read":
      state.activityCursor = event.body.cursor;
      state.readsApplied += 1;
      break;
    case "feed.changed":
      applyFeed(state, event.body);
      break;
    case "book.changed":
      state.outsideOrders = event.body.outsideOrders;
      state.legs = event.body.legs;
      if (event.body.strayLegs?.length) state.strayLegs = event.body.strayLegs;
      else if (event.body.strayLegs) delete state.strayLegs;
      if (event.body.stopCover) state.stopCover = event.body.stopCover;
      break;
    case "fill.booked":
      applyFill(state, event.body);
      applyFeePaid(state, event.body);
      applyEstimate(state, event.body);
      break;
    case "fee.deferred":
      applyDeferral(state, event.body);
      break;
    case "fee.corrected":
      applyFeeCorrection(state, event.body);
      break;
    case "split.booked":
      applySplit(state, event.body);
      break;
    case "portfolio.opened":
      applyOpening(state, event.body);
      break;
    case "portfolio.compared":
      if (event.body.agreement.status === "reconciled") confirm(state, event.body.viewAt);
      else state.agreement = event.body.agreement;
      applyRounding(state, event.body);
      break;
    case "portfolio.adopted":
      applyAdoption(state, event.body);
      giveUpEstimates(state);
      break;
    case "cash.adjusted":
      applyCashAdjustment(state, event.body);
      break;
    case "cash.moved":
      applyCashMove(state, event.body);
      break;
    case "cash.unexplained":
      applyUnexplainedCash(state, event.body);
      giveUpEstimates(state);
      break;
    case "cash.caught_up":
      applyCaughtUp(state, event.body);
      break;
    case "cash.counted_twice":
      applyCountedTwice(state, event.body);
      break;
    case "cash.rebooked":
      applyRebooking(state, event.body);
      break;
    case "break.recorded":
      changeUnexplained(state, ({ id }) => (event.body.changeIds?.includes(id) ? { reported: true } : {}));
      break;
    case "clock.set_back":
      applyClockSetBack(state, event.body);
      break;
    case "holding.set":
      state.holdings[event.body.symbol] = event.body.since;
      break;
    case "holding.pruned":
      delete state.holdings[event.body.symbol];
      break;
    case "protection.changed":
      state.unprotected = event.body.unprotected;
      break;
    case "equity.read":
      applyReading(state, event.body);
      break;
    case "support.changed":
      state.unsupported = event.body.unsupported;
      break;
    case "venue.checked":
      state.venueCheck = { at: event.body.time, passed: event.body.passed };
      break;
    case "key.expiry_noted":
      if (event.body.expiry) state.keyExpiry = event.body.expiry;
      else delete state.keyExpiry;
      break;
    case "contracts.noted":
      applyContracts(state, event.body);
      break;
    case "margin.called":
      state.marginCalledAt = event.body.time;
      break;
    case "margin.eased":
      delete state.marginCalledAt;
      break;
    case "limit.reopened":
      if (event.body.code === "drawdown") state.drawdownLatched = false;
      else state.dailyLossUntil = null;
      break;
    case "limit.latched":
      if (event.body.code === "drawdown") state.drawdownLatched = true;
      else state.dailyLossUntil = event.body.until;
      break;
  }
  state.version += 1;
  return state;
}
