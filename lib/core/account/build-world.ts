import { signOf } from "../action";
import { type DecimalText, dec, text } from "../decimal";
import { unfilled } from "../order";
import { distinctSorted, mapValues, recordOf } from "../records";
import { type AccountState, latchesOf } from "../state/account-state";
import { avgCostOf, qtyIn } from "../state/ledger";
import { haltOf } from "../state/stops-on-entries";
import type { IsoTime } from "../time";
import { FAILED_READ, type OrderTraits, type Stamp, type VenueRead } from "../venue-read";
import { hasNoBid, isFresh, isSane, isWide, markIn } from "../world/quotes";
import type { OpenOrder, PortfolioFacts, World } from "../world/world";
import { openOrdersOf } from "./orders";
import { owedStopsOf, stopOfOrder } from "./owed-stops";
import { positionsOnlyInView, trustedView } from "./view-lag";

/** A read, and what its venue can do. */
export interface Observation {
  read: VenueRead;
  traits: OrderTraits;
}

function openOrders(state: AccountState, traits: OrderTraits): OpenOrder[] {
  const ours = openOrdersOf(state).map((order): OpenOrder => {
    const { symbol, side, limitPrice = null } = order.payload;
    const { decisionId: id, requestId, role, status, price: sentPrice } = order;
    const stopLoss = stopOfOrder(state, order, traits);
    const unfilledQty = text(unfilled(order));
    return { id, requestId, symbol, side, limitPrice, sentPrice, role, status, unfilledQty, ...(stopLoss && { stopLoss }) };
  });
  const theirs = state.outsideOrders.map(({ venueOrderId, ...order }): OpenOrder => {
    const reduces = dec(qtyIn(state.ledger, order.symbol)).times(-signOf(order.side)).gte(order.unfilledQty);
    return { ...order, id: venueOrderId, requestId: null, sentPrice: null, role: reduces ? "exit" : "entry", status: "working" };
  });
  return [...ours, ...theirs];
}

const isCurrent = ({ mandate }: AccountState, read: VenueRead, { observedAt }: Stamp, now: IsoTime): boolean =>
  read.market?.open === false || isFresh(observedAt, now, mandate.rules.maxQuoteAgeSeconds);

/** Not every reading is stored, so a quote that has gone stale can be newer than the stored mark. Leverage multiplies the gap. */
function lastMarkOf(state: AccountState, read: VenueRead, symbol: string, now: IsoTime): DecimalText | undefined {
  const [stored, quote] = [state.marks[symbol], read.quotes[symbol]];
  if (state.config.leverage === undefined || !quote || isCurrent(state, read, quote, now)) return stored;
  if (stored !== undefined && quote.observedAt < (state.risk?.readAt ?? "")) return stored;
  const mark = markIn(quote, isWide(quote) ? stored : undefined);
  return mark ? text(mark) : stored;
}

/** Nobody bids, so there is no mid, but the position is worth no more than anyone asks for it. */
function withinAsk(state: AccountState, read: VenueRead, symbol: string, mark: DecimalText, now: IsoTime): DecimalText {
  const quote = read.quotes[symbol];
  if (!quote || !hasNoBid(quote) || dec(mark).lte(quote.ask)) return mark;
  return isCurrent(state, read, quote, now) ? text(quote.ask) : mark;
}

/** A view that differs from the ledger states the liquidation prices of other positions than ours. */
function statedLiquidation(state: AccountState, read: VenueRead, now: IsoTime): Pick<PortfolioFacts, "liquidationPrices"> {
  const stated = state.agreement.status === "reconciled" ? trustedView(state, read, now)?.liquidationPrices : undefined;
  const held = recordOf(Object.keys(state.ledger.positions), (symbol) => stated?.[symbol] && text(stated[symbol]));
  return Object.keys(held).length > 0 ? { liquidationPrices: held } : {};
}

function portfolioFacts(state: AccountState, read: VenueRead, now: IsoTime): PortfolioFacts {
  const { ledger, agreement, risk } = state;
  const shown = positionsOnlyInView(state, read, now);
  return {
    readable: state.openedAt !== null && read.portfolio !== null && read.activity !== null && read.book !== null,
    agreement: agreement.status,
    cash: ledger.cash,
    positions: mapValues(ledger.positions, (position, symbol) => {
      const avgCost = avgCostOf(position);
      const quote = read.quotes[symbol];
      const lastMark = lastMarkOf(state, read, symbol, now);
      const atCost = state.config.leverage !== undefined && lastMark === undefined && markIn(quote) === null;
      return {
        qty: position.qty,
        avgCost,
        mark: withinAsk(state, read, symbol, lastMark ?? avgCost, now),
        ...(atCost && { atCost }),
        ...(position.exitAheadAt ? { exitAhead: true as const } : {}),
        ...(symbol in state.marks && isSane(quote) && isWide(quote) ? { keepsMark: true as const } : {}),
      };
    }),
    excess: agreement.status === "mismatch" ? agreement.excess : {},
    ...(Object.keys(shown).length > 0 && { shown }),
    ...statedLiquidation(state, read, now),
    holdings: { ...state.holdings },
    exits: { ...state.exits },
    dayStartEquity: risk && (now < risk.dayEndsAt ? risk.dayStartEquity : risk.equity),
    peakEquity: risk?.peakEquity ?? null,
    losingStreak: ledger.losingStreak,
  };
}

const symbolsRestoring = ({ orders, instructions }: AccountState): string[] =>
  distinctSorted([
    ...Object.values(orders).flatMap(({ restore, payload }) => (restore ? [payload.symbol] : [])),
    ...Object.values(instructions).flatMap((each) => (each.kind === "set_stop" && each.dueAt ? [each.symbol] : [])),
  ]);

const stampOf = (source: Stamp | null | undefined): Stamp | undefined =>
  source ? { observedAt: source.observedAt, seq: source.seq } : undefined;

/** The symbols whose quotes an account needs whatever it is asked: those held or on order. */
export function symbolsInPlay(state: AccountState): string[] {
  return [
    ...Object.keys(state.ledger.positions),
    ...(state.agreement.status === "mismatch" ? Object.keys(state.agreement.excess) : []),
    ...Object.values(state.orders).map((order) => order.payload.symbol),
    ...state.outsideOrders.map((order) => order.symbol),
  ];
}

/** Prices come from the read. All that belongs to the account comes from its state, which is never older. */
export function buildWorld(
  state: AccountState,
  { read, traits }: Observation,
  now: IsoTime,
  asked: string[],
  also: string[] = [],
): World {
  const symbols = distinctSorted([...asked, ...also, ...symbolsInPlay(state)]);
  const latches = latchesOf(state, now);
  const restoring = symbolsRestoring(state);
  const remembered = recordOf(symbols, (symbol) => (read.instruments[symbol] ? undefined : state.contracts?.[symbol]));
  const waitingHolds = Object.keys(state.holds).length;
  return {
    mandate: {
      version: state.mandate.version,
      hash: state.mandate.hash,
      halt: haltOf(state)?.level ?? null,
      dailyLossLatched: latches.dailyLoss,
      drawdownLatched: latches.drawdown,
      ...(state.lossCloses && { closingOnLoss: true }),
      ...(waitingHolds > 0 && { waitingHolds }),
    },
    market: {
      asked,
      quotes: recordOf(symbols, (symbol) => {
        const quote = read.quotes[symbol];
        return quote
          ? { bid: text(quote.bid), ask: text(quote.ask), ...(quote.mark !== undefined && { mark: text(quote.mark) }) }
          : null;
      }),
    },
    portfolio: portfolioFacts(state, read, now),
    venue: {
      name: state.config.venue,
      market: read.market ? (read.market.open ? "open" : "closed") : "unavailable",
      instruments: recordOf(symbols, (symbol) => read.instruments[symbol]),
      ...(Object.keys(remembered).length > 0 && { remembered }),
      ...(state.config.leverage !== undefined && { leverage: state.config.leverage }),
      ...(read.unsupported !== undefined && { unsupported: read.unsupported }),
      orders: openOrders(state, traits),
      legs: state.legs,
      ...owedStopsOf(state),
      feeBps: state.config.feeBps,
      reduceOnly: traits.reduceOnly,
      linkedLegs: traits.linkedLegs,
      ...(traits.refusesCrossing && { refusesCrossing: true }),
      ...(traits.linkedLegs && traits.separateLegs && { splitsPairs: true }),
      ...(traits.noDayOrders && { noDayOrders: true }),
      ...(restoring.length > 0 && { restoring }),
      ...(read.rationed && { rationed: true }),
    },
    stamps: {
      gate: { observedAt: now, seq: state.version },
      mandateAt: state.mandate.at,
      market: stampOf(read.market) ?? null,
      portfolio: stampOf(read.portfolio) ?? null,
      quotes: recordOf(symbols, (symbol) => stampOf(read.quotes[symbol])),
    },
  };
}

/** The account as the gate last saw it, without a read of its venue. It has no quotes, so positions stand at their last marks. */
export function lastKnownWorld(state: AccountState, now: IsoTime): World {
  const world = buildWorld(state, { read: FAILED_READ, traits: { reduceOnly: false, linkedLegs: false } }, now, []);
  const liquidationPrices = state.agreement.status === "reconciled" ? state.liquidationPrices : undefined;
  return { ...world, portfolio: { ...world.portfolio, readable: state.openedAt !== null, liquidationPrices } };
}
