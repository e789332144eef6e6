import { readHead } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Trade, TradeFilter } from "@/lib/core/trade";
import { findTrade, listTrades } from "@/lib/features/history";
import type { Gate } from "@/lib/gate/gate";
import type { Layers } from "../layers/layers";
import { readRecentLayers } from "../layers/read-layers";
import { eligibleAt } from "../outcomes/eligible";
import { type Performance, performanceOf } from "./performance";

/** Bounds the work of a call that shares the gate's thread. */
export const MAX_PERFORMANCE_TRADES = 10_000;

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
