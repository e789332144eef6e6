import { and, eq, lte } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { among } from "@/db/filters";
import { findEvents } from "@/db/log";
import { historyChunks, historyImports } from "@/db/schema";
import type { ReportedBelief } from "@/lib/core/history/history";
import type { TradeFilter } from "@/lib/core/trade";
import { findImportEvents } from "@/lib/features/history";
import type { Belief } from "./semantic";

type Scope = Pick<TradeFilter, "account" | "symbol" | "strategy" | "to" | "knownBySeq">;

const IMPORTED_PREFIX = "belief:imported/";
const ANY_SYMBOL = "any symbol";

/** The beliefs that imported journals had stated by the scope's moment. One that names no symbol is about every symbol. */
export async function importedBeliefs(db: Reader, scope: Scope): Promise<Belief[]> {
  const known = and(
    eq(historyImports.account, scope.account),
    lte(historyImports.seq, scope.knownBySeq ?? Number.MAX_SAFE_INTEGER),
  );
  const imports = await findImportEvents(db, known, Number.MAX_SAFE_INTEGER);
  if (imports.length === 0) return [];
  // Only a journal's chunks are opened: another import may hold a million fills.
  const journals = imports.filter(({ body }) => body.format === "tradememory").map(({ body }) => body.importId);
  const chunks = await db.orm
    .select({ seq: historyChunks.seq })
    .from(historyChunks)
    .where(among(historyChunks.importId, journals));
  const stated = (await findEvents(db, { seqs: chunks.map(({ seq }) => seq), types: ["history.chunk"] }))
    .flatMap(({ body }) => (body.beliefs ?? []) as ReportedBelief[])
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
