import { z } from "zod";
import type { Database } from "@/db/database";
import { findEvents, latestEquityReadings, readHeadSeq } from "@/db/log";
import { lastKnownWorld } from "@/lib/core/account/build-world";
import { openOrdersOf } from "@/lib/core/account/orders";
import type { Actor } from "@/lib/core/actor";
import { dec, rounded } from "@/lib/core/decimal";
import { value } from "@/lib/core/instruments/value";
import { accountIdSchema } from "@/lib/core/names";
import { type AccountState, balanceOf } from "@/lib/core/state/account-state";
import { avgCostOf, type Position } from "@/lib/core/state/ledger";
import { fallsAmong } from "@/lib/core/state/unexplained-cash";
import { type IsoTime, iso, plusDays } from "@/lib/core/time";
import { type MarginSummary, marginSummaryOf } from "@/lib/core/world/margin";
import { hasTrait } from "@/lib/venues";
import { loadAccountState } from "./account-state";
import { accountStatusOf } from "./account-status";
import { summarisePrices } from "./followed-prices";

const MAX_READINGS = 500;
const PRICE_FIGURES = 9;

export const accountParamsSchema = z.strictObject({ account: accountIdSchema });

function positionRow(state: AccountState, symbol: string, position: Position, margin: MarginSummary | null, now: IsoTime) {
  const mark = state.marks[symbol] ?? null;
  const avgCost = avgCostOf(position);
  const contract = state.contracts?.[symbol];
  const since = state.holdings[symbol];
  const { minHoldDays } = state.mandate.rules;
  const heldUntil = since && minHoldDays !== undefined ? plusDays(since, minHoldDays) : null;
  return {
    symbol,
    qty: position.qty,
    avgCost: rounded(dec(avgCost), Math.max(2, PRICE_FIGURES - 1 - dec(avgCost).e)),
    mark,
    kind: contract?.kind ?? "spot",
    multiplier: contract?.multiplier ?? null,
    /** What the venue has set for the symbol, on a margin account. */
    leverage: contract?.leverage ?? state.config.leverage ?? null,
    value: mark === null ? null : rounded(value(contract, position.qty, mark)),
    liquidationPrice: margin?.liquidationPrices[symbol] ?? null,
    unrealised: mark === null ? null : rounded(value(contract, position.qty, dec(mark).minus(avgCost))),
    charges: position.trade.charges ?? null,
    stops: state.legs.filter((leg) => leg.symbol === symbol && leg.kind === "stopLoss"),
    unprotected: state.unprotected.includes(symbol),
    /** Null without a holding entry. `since` is null where its start is not known. */
    holding: since === undefined ? null : { since, heldUntil: heldUntil !== null && heldUntil > now ? heldUntil : null },
  };
}

export type PositionRow = ReturnType<typeof positionRow>;

function cooldownsIn({ exits, mandate }: AccountState, now: IsoTime): { symbol: string; exitedAt: IsoTime; until: IsoTime }[] {
  const days = mandate.rules.flipCooldownDays;
  if (days === undefined) return [];
  return Object.entries(exits)
    .map(([symbol, exitedAt]) => ({ symbol, exitedAt, until: plusDays(exitedAt, days) }))
    .filter(({ until }) => until > now);
}

/** What the account has, as it was last read. */
export function holdingsOf(state: AccountState, now: IsoTime) {
  const margin = marginSummaryOf(lastKnownWorld(state, now), state.mandate.rules);
  return {
    /** On a margin account, the collateral. */
    cash: state.openedAt === null ? null : balanceOf(state),
    /** At the last marks. Null on a cash account, and before the first read. */
    margin,
    /** Whether those figures rest on a position with no mark yet, or on a ledger that the venue does not bear out. */
    marginIsEstimate:
      state.agreement.status !== "reconciled" || Object.keys(state.ledger.positions).some((symbol) => !(symbol in state.marks)),
    /** The positions that had no usable quote at the last read. */
    unpriced: state.feed.problems.flatMap(({ symbol }) => (symbol && symbol in state.ledger.positions ? symbol : [])),
    // A day with no reading yet begins at the last one.
    risk: state.risk && (now < state.risk.dayEndsAt ? state.risk : { ...state.risk, dayStartEquity: state.risk.equity }),
    positions: Object.entries(state.ledger.positions).map(([symbol, position]) =>
      positionRow(state, symbol, position, margin, now),
    ),
    orders: openOrdersOf(state),
  };
}

export async function readAccountSummary(db: Database, actor: Actor, { account }: z.output<typeof accountParamsSchema>) {
  const seen = await readHeadSeq(db);
  const state = await loadAccountState(db, actor, account);
  if (!state) return null;
  const now = iso(Date.now());
  const readings = await latestEquityReadings(db, account, MAX_READINGS);
  const [check] = state.venueCheck
    ? await findEvents(db, { account, types: ["venue.checked"], newestFirst: true, limit: 1 })
    : [];
  return {
    accountStatus: accountStatusOf(state, now),
    /** For a halt or a resume: the log's last event before the state was read. */
    seen,
    ...holdingsOf(state, now),
    takesHandQuotes: hasTrait(state.config, "usesPaperExchange") && !state.config.prices,
    /** Null unless it follows a source. */
    prices: await summarisePrices(db, state, now),
    atBroker: state.config.broker !== undefined,
    venueCheck: check ? { ...check.body, at: check.body.time } : null,
    /** Set while the account as a whole cannot be read from its venue. */
    outage: state.feed.problems.find(({ symbol }) => symbol === undefined) ?? null,
    keyExpiry: state.keyExpiry ?? null,
    symbols: state.mandate.rules.symbols,
    onMargin: state.config.leverage !== undefined,
    maxLeverage: state.mandate.rules.maxLeverage ?? "1",
    marginCalledAt: state.marginCalledAt ?? null,
    unsupported: Object.entries(state.unsupported ?? {}).map(([symbol, why]) => ({ symbol, why })),
    hasEstimatedFees: state.estimatedFees !== undefined,
    unexplainedFalls: fallsAmong(state.unexplained).map(({ id, amount }) => ({ id, amount })),
    dailyLossUntil: state.dailyLossUntil,
    outsideOrders: state.outsideOrders,
    cooldowns: cooldownsIn(state, now),
    /** The latest readings, oldest first. */
    readings: readings.reverse().map(({ body: { risk } }) => ({ at: risk.readAt, equity: risk.equity })),
  };
}

export type AccountSummary = NonNullable<Awaited<ReturnType<typeof readAccountSummary>>>;
