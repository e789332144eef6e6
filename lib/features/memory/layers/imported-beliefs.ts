import type { Reader } from "@/db/database";
import type { ReportedBelief } from "@/lib/core/history/history";
import type { TradeFilter } from "@/lib/core/trade";
import type { Belief } from "./semantic";

type Scope = Pick<TradeFilter, "account" | "symbol" | "strategy" | "to" | "knownBySeq">;

export const IMPORTED_PREFIX = "belief:imported/";
const ANY_SYMBOL = "any symbol";

/** The beliefs that imported journals had stated by the scope's moment. One that names no symbol is about every symbol. */
export async function importedBeliefs(db: Reader, scope: Scope): Promise<Belief[]> {
  // Only a journal's chunks are opened: another import may hold a million fills.
  const rows = await db.all<{ beliefs: string | null }>(
    `SELECT json_extract(chunk.body, '$.beliefs') AS beliefs FROM history_chunks c JOIN events chunk ON chunk.seq = c.seq
     WHERE c.import_id IN (SELECT i.id FROM history_imports i JOIN events e ON e.seq = i.seq
       WHERE i.account = ? AND i.seq <= ? AND json_extract(e.body, '$.format') = 'tradememory') ORDER BY c.seq`,
    [scope.account, scope.knownBySeq ?? Number.MAX_SAFE_INTEGER],
  );
  const stated = rows
    .flatMap(({ beliefs }) => JSON.parse(beliefs ?? "[]") as ReportedBelief[])
    .filter(({ at }) => scope.to === undefined || at < scope.to);
  return [...new Map(stated.map((belief) => [belief.id, belief])).values()]
    .filter(({ symbol }) => scope.symbol === undefined || symbol === undefined || symbol === scope.symbol)
    .filter(({ strategy }) => scope.strategy === undefined || strategy === scope.strategy)
    .map(({ id, strategy, symbol, proposition, alpha, beta, sampleSize, at }) => ({
      id: IMPORTED_PREFIX + id,
      strategy: strategy ?? null,
      symbol: symbol ?? scope.symbol ?? ANY_SYMBOL,
      proposition,
      alpha,
      beta,
      confidence: alpha + beta > 0 ? alpha / (alpha + beta) : 0.5,
      sampleSize,
      recentWinRate: null,
      drifting: false,
      updatedAt: at,
    }));
}

/** A journal's trades are imported with it, so its beliefs are never added to ours, and give way when ours rest on as many. */
export async function withImportedBeliefs(db: Reader, scope: Scope, derived: readonly Belief[]): Promise<Belief[]> {
  const pairOf = ({ strategy, symbol }: Belief): string => JSON.stringify([strategy, symbol]);
  const samples = new Map(derived.map((belief) => [pairOf(belief), belief.sampleSize]));
  const imported = await importedBeliefs(db, scope);
  return [...derived, ...imported.filter((belief) => belief.sampleSize > (samples.get(pairOf(belief)) ?? -1))];
}
