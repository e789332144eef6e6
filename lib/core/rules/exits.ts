import { type ActionOf, type LegKind, signOf } from "../action";
import { type Decimal, dec, nonNegativeDecimal, sum } from "../decimal";
import { GATE_CLOSE_PREFIXES, isOpen, type Leg, stopsAmong } from "../order";
import { plusDays } from "../time";
import { daysSince, positionOf, stepOf, usableQuote } from "../world/figures";
import { bestKnownPosition, closablePosition, fitsBesideOtherExits, legsOf } from "../world/orders";
import { touchOf } from "../world/quotes";
import { cutoffOf, type World } from "../world/world";
import { hasGroupLoss } from "./groups";
import { limitOf } from "./per-symbol";
import { days, finding, type KeyDefinitions, RETAKE, type Rules, reason } from "./rule";
import type { Finding, PastFacts, PolicyInput } from "./types";

// The way out stays open: nothing here asks for a fresh quote, a readable portfolio or a running account.

export const EXIT_KEYS = {
  minHoldDays: {
    schema: days.optional(),
    kind: "days",
    group: "Pace",
    label: "Holding period",
    help: "How long a position is held before the agent may reduce it.",
    otherWords: "period time",
  },
  stopLossOverridePct: {
    schema: nonNegativeDecimal.optional(),
    kind: "percent",
    group: "Pace",
    label: "Loss that waives it",
    help: "A loss of this many percent waives the holding period.",
  },
} satisfies KeyDefinitions;

function holdingWaiver({ now, mandate, byOperator }: PolicyInput, symbol: string): string | null {
  if (byOperator) return "an operator asked";
  if (now.mandate.halt) return "the account is halted";
  if (now.mandate.dailyLossLatched || now.mandate.drawdownLatched) return "a loss limit was passed";
  if (hasGroupLoss(now, "dailyLoss") || hasGroupLoss(now, "drawdown")) return "a loss limit of the group was passed";
  const quote = usableQuote(now, mandate, symbol);
  if (!quote) return "there is no usable quote";

  const cost = now.portfolio.positions[symbol]?.avgCost;
  if (mandate.stopLossOverridePct === undefined || cost === undefined) return null;
  const long = positionOf(now, symbol).gt(0);
  const lossPerUnit = dec(cost)
    .minus(touchOf(quote, long ? "sell" : "buy"))
    .times(long ? 1 : -1);
  const lostEnough = lossPerUnit.times(100).gte(dec(cost).times(mandate.stopLossOverridePct));
  return lostEnough ? `the loss is at least ${mandate.stopLossOverridePct}%` : null;
}

function positionExists(world: World, symbol: string, position: Decimal): Finding {
  const step = stepOf(world, symbol);
  return finding(position.abs().gte(step), position.abs(), world.venue.instruments[symbol] ? step : "more than 0");
}

interface Cancellation {
  /** The leg that it would end. With none, it is the order itself. */
  kind: LegKind | undefined;
  /** Whether there is anything of that to cancel. */
  stands: boolean;
  entryIsOpen: boolean;
  ownLegs: Leg[];
}

function cancellationOf(world: World, target: NonNullable<PastFacts["target"]>, { leg }: ActionOf<"cancel">): Cancellation {
  const ownLegs = legsOf(world, target.symbol).filter((each) => each.parentClientOrderId === target.clientOrderId);
  const entryIsOpen = target.status !== null && isOpen(target.status);
  // A set_stop makes no order, so cancelling it can only mean its stop.
  const kind = leg ?? (target.status === null ? "stopLoss" : undefined);
  const stands = kind ? ownLegs.some((each) => each.kind === kind) || (entryIsOpen && target[kind]) : entryIsOpen;
  return { kind, stands, entryIsOpen, ownLegs };
}

export const EXIT_RULES = {
  min_hold: {
    ...reason("mandate", "days", "Holding period", "the position has not been held long enough"),
    advice: "Wait until the holding period is over.",
    since: 1,
    keys: ["minHoldDays"],
    needs: [],
    reduction(input, symbol) {
      const { now, mandate } = input;
      const openedAt = now.portfolio.holdings[symbol];
      // A position whose start is not known has no holding period.
      if (mandate.minHoldDays === undefined || !openedAt) return null;
      const served = plusDays(openedAt, mandate.minHoldDays) <= cutoffOf(now);
      const waiver = served ? null : holdingWaiver(input, symbol);
      return finding(served || waiver !== null, waiver ? `waived: ${waiver}` : daysSince(now, openedAt), mandate.minHoldDays);
    },
    warnings: ({ stopLossOverridePct, minHoldDays }) => [
      stopLossOverridePct !== undefined && !minHoldDays && "stopLossOverridePct does nothing without minHoldDays.",
    ],
  },
  no_position: {
    ...reason("model", "qty", "Position exists", "there is no position to act on"),
    advice: RETAKE,
    since: 1,
    keys: [],
    needs: [],
    close: ({ now }, { symbol }) => positionExists(now, symbol, closablePosition(now, symbol)),
    setStop: ({ now }, { symbol }) => positionExists(now, symbol, bestKnownPosition(now, symbol)),
  },
  protective_stop: {
    ...reason("policy", "qty", "Position keeps its stop", "it would leave a position without its stop"),
    advice: "Move the stop with set_stop, or close the position.",
    since: 1,
    keys: [],
    needs: [],
    // Where a stop must make way for an exit, a limit far from the quote would be a way to cancel the stop and sell nothing.
    reducingOrder({ now, mandate }, terms) {
      const { symbol, side, limitPrice, timeInForce } = terms;
      if (now.venue.reduceOnly || !limitPrice || timeInForce === "ioc" || timeInForce === "fok") return null;
      const displacesStop = stopsAmong(legsOf(now, symbol)).length > 0 && !fitsBesideOtherExits(now, terms);
      if (!displacesStop && !now.venue.restoring?.includes(symbol)) return null;
      const quote = usableQuote(now, mandate, symbol);
      const fillsNow = quote !== null && dec(limitPrice).minus(touchOf(quote, side)).times(signOf(side)).gte(0);
      return finding(fillsNow, `limit ${limitPrice}`, "a limit that the quote reaches, since the stop makes way for it");
    },
    cancel({ now, mandate, past: { target } }, action) {
      if (!target || target.held) return null;
      const { kind, stands, entryIsOpen, ownLegs } = cancellationOf(now, target, action);
      const dropsPair = kind === "takeProfit" && ownLegs.some(({ pair }) => pair);
      const dropsStop = kind === "stopLoss" || (now.venue.linkedLegs && !now.venue.splitsPairs && (target.stopLoss || dropsPair));
      if (!stands || !dropsStop) return null;
      const otherStops = legsOf(now, target.symbol).filter((leg) => leg.kind === "stopLoss" && !ownLegs.includes(leg));
      const covered = sum(otherStops.map((leg) => leg.qty));
      const held = bestKnownPosition(now, target.symbol).abs();
      const uncovers = ownLegs.some((leg) => leg.kind === "stopLoss") && held.minus(covered).gte(stepOf(now, target.symbol));
      // Taking the stop off an entry that is still working would let it fill without one.
      const needsStop = mandate.requireStop || limitOf(mandate, target.symbol, "maxPositionRisk") !== undefined;
      const disarmsEntry = kind !== undefined && entryIsOpen && needsStop;
      return finding(!uncovers && !disarmsEntry, covered, disarmsEntry ? "the whole entry" : held);
    },
  },
  order_not_open: {
    ...reason("model", "text", "Order is open", "the order is not open"),
    advice: "There is nothing left to cancel.",
    since: 1,
    keys: [],
    needs: [],
    cancel({ now, past: { target } }, action) {
      if (!target) return finding(false, "no such order", "open");
      if (target.held)
        return finding(!action.leg, action.leg ? "held, so only the whole order can be withdrawn" : "held", "open");
      const { kind, stands } = cancellationOf(now, target, action);
      return finding(stands, stands ? "open" : kind ? `no ${kind} stands` : (target.status ?? "none"), "open");
    },
  },
  gate_close: {
    ...reason("policy", "text", "The gate's close stays", "the order is the gate's own close, for a flatten or a loss limit"),
    advice: "Let it fill. Only an operator can cancel it.",
    since: 2,
    keys: [],
    needs: [],
    cancel({ now: { mandate }, byOperator }, { requestId }) {
      const isClosing = mandate.halt === "flatten" || mandate.closingOnLoss;
      if (!isClosing || !Object.values(GATE_CLOSE_PREFIXES).some((prefix) => requestId.startsWith(prefix))) return null;
      return finding(byOperator === true, byOperator ? "an operator" : "an agent", "an operator");
    },
  },
} satisfies Rules;
