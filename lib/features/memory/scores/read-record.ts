import { readHead } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import { type Decimal, dec, ZERO } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import type { RoundTrip, Trade, TradeFilter } from "@/lib/core/trade";
import { findTrade, listTrades } from "@/lib/features/history";
import type { Gate } from "@/lib/gate/gate";
import type { Layers } from "../layers/layers";
import { readRecentLayers } from "../layers/read-layers";
import { eligibleAt } from "../outcomes/eligible";

type Result = { id: string; net: Decimal };

/** One strategy's results in one currency. A trade that breaks even is neither a win nor a loss. */
export interface Performance {
  strategy: string | null;
  currency: string;
  trades: number;
  wins: number;
  losses: number;
  won: Decimal;
  /** Zero or less. */
  lost: Decimal;
  best: Result;
  worst: Result;
}

export async function performanceOf(trades: AsyncIterable<RoundTrip> | Iterable<RoundTrip>): Promise<Performance[]> {
  const groups = new Map<string, Performance>();
  for await (const { id, strategy = null, currency, net: netText } of trades) {
    const net = dec(netText);
    const result = { id, net };
    const key = JSON.stringify([strategy, currency]);
    const nothing = { trades: 0, wins: 0, losses: 0, won: ZERO, lost: ZERO };
    const group = groups.get(key) ?? { strategy, currency, ...nothing, best: result, worst: result };
    groups.set(key, group);
    group.trades += 1;
    if (net.gt(0)) {
      group.wins += 1;
      group.won = group.won.plus(net);
    } else if (net.lt(0)) {
      group.losses += 1;
      group.lost = group.lost.plus(net);
    }
    if (net.gt(group.best.net)) group.best = result;
    if (net.lt(group.worst.net)) group.worst = result;
  }
  return [...groups.values()];
}

/** Bounds the work of a call that shares the gate's thread. */
const MAX_PERFORMANCE_TRADES = 10_000;

export type RecordScope = Pick<TradeFilter, "account" | "symbol" | "strategy">;

/** The trades in scope that the actor may know of now. */
export async function knownTrades(gate: Gate, actor: Actor, { account, symbol, strategy }: RecordScope): Promise<TradeFilter> {
  authorize(actor, "read", account);
  await gate.load(account);
  return { ...eligibleAt({ account, cutoff: gate.now(), cutoffSeq: (await readHead(gate.store.db)).seq }), symbol, strategy };
}

export async function readRecordLayers(gate: Gate, actor: Actor, scope: RecordScope): Promise<Layers> {
  return readRecentLayers(gate.store.db, await knownTrades(gate, actor, scope));
}

export async function readPerformance(
  gate: Gate,
  actor: Actor,
  scope: RecordScope,
): Promise<{ groups: Performance[]; olderLeftOut: boolean }> {
  const known = await knownTrades(gate, actor, scope);
  const trades = await listTrades(gate.store.db, { ...known, newestFirst: true, limit: MAX_PERFORMANCE_TRADES + 1 });
  const groups = await performanceOf(trades.slice(0, MAX_PERFORMANCE_TRADES));
  return { groups, olderLeftOut: trades.length > MAX_PERFORMANCE_TRADES };
}

export async function readTrade(gate: Gate, actor: Actor, account: string, id: string): Promise<Trade> {
  authorize(actor, "read", account);
  const trade = await findTrade(gate.store.db, account, id);
  if (!trade || trade.closedAt > gate.now()) throw refusal("not_found", "The account has no closed trade with that id.");
  return trade;
}

/** For callers that ignore case. Most symbols are in capitals, but some venues' are not, such as kPEPE. */
export async function spellSymbol(gate: Gate, actor: Actor, account: string, given: string): Promise<string> {
  authorize(actor, "read", account);
  const capitals = given.toUpperCase();
  const { symbols } = (await gate.load(account)).mandate.rules;
  if (symbols.includes(given) || (await listTrades(gate.store.db, { account, symbol: given, limit: 1 })).length > 0) return given;
  return symbols.find((symbol) => symbol.toUpperCase() === capitals) ?? capitals;
}

export function averagesOf({ trades, wins, losses, won, lost }: Performance) {
  const net = won.plus(lost);
  return {
    winPercent: (100 * wins) / trades,
    net,
    meanNet: net.div(trades),
    meanWin: wins === 0 ? ZERO : won.div(wins),
    meanLoss: losses === 0 ? ZERO : lost.div(losses),
    /** Null without a loss. */
    profitFactor: losses === 0 ? null : won.div(lost.abs()),
  };
}
