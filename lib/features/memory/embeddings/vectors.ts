import { and, desc, eq, gt, isNull, sql } from "drizzle-orm";
import { build, type Database, type Reader } from "@/db/database";
import { columnsOf, ifGiven } from "@/db/filters";
import { tradeEmbeddings as embeddings, trades } from "@/db/schema";
import type { Vector } from "@/lib/core/memory/embedder";
import type { RoundTrip, TradeFilter } from "@/lib/core/trade";
import { tradesMatching } from "@/lib/features/history";

/** The comparison is exact and runs on the server's thread, so it is bounded. */
const TRADES_COMPARED = 2000;
const TRADES_PER_SCAN = 500;

export interface TradeText {
  key: number;
  text: string;
}

/** What people and agents wrote about a trade. Its figures are left to the outcome score. */
function wordsOf({ context, reasoning, reflection }: RoundTrip): string {
  return [context?.text, reasoning, reflection]
    .map((part) => part?.trim())
    .filter(Boolean)
    .join("\n");
}

const blobOf = (vector: Vector): Uint8Array => new Uint8Array(Float32Array.from(vector).buffer);

/** Of the next trades after a key, those with words and no vector. Null when there are no more trades. */
export async function scanForUnembedded(
  db: Reader,
  space: string,
  dimensions: number | null,
  afterKey: number,
): Promise<{ texts: TradeText[]; lastKey: number } | null> {
  const rows = await db.orm
    .select({ key: trades.key, body: sql<string | null>`CASE WHEN ${isNull(embeddings.tradeKey)} THEN ${trades.body} END` })
    .from(trades)
    .leftJoin(
      embeddings,
      and(
        eq(embeddings.tradeKey, trades.key),
        eq(embeddings.space, space),
        ifGiven(eq, embeddings.dimensions, dimensions ?? undefined),
      ),
    )
    .where(gt(trades.key, afterKey))
    .orderBy(trades.key)
    .limit(TRADES_PER_SCAN);
  const last = rows.at(-1);
  if (!last) return null;
  const texts = rows.map(({ key, body }) => ({ key, text: body === null ? "" : wordsOf(JSON.parse(body)) }));
  return { texts: texts.filter(({ text }) => text), lastKey: last.key };
}

export function saveVectors(db: Database, space: string, texts: readonly TradeText[], vectors: readonly Vector[]): Promise<void> {
  return db.commit(
    texts.flatMap(({ key }, index) => {
      const vector = vectors[index];
      if (!vector) return [];
      const set = { space, dimensions: vector.length, vector: blobOf(vector) };
      return [
        build
          .insert(embeddings)
          .values({ tradeKey: key, ...set })
          .onConflictDoUpdate({ target: embeddings.tradeKey, set }),
      ];
    }),
  );
}

/** Eligibility picks the rows first, so that a close match which is ineligible displaces no eligible trade. */
const eligibleTrades = (scope: TradeFilter) =>
  build
    .select(columnsOf(trades, "key", "id"))
    .from(trades)
    .where(tradesMatching(scope))
    .orderBy(desc(trades.closedAt), desc(trades.key))
    .limit(TRADES_COMPARED)
    .as("eligible");

export async function hasVectors(db: Reader, scope: TradeFilter, space: string): Promise<boolean> {
  const eligible = eligibleTrades(scope);
  const embedded = and(eq(embeddings.tradeKey, eligible.key), eq(embeddings.space, space));
  return (await db.orm.select({ key: eligible.key }).from(eligible).crossJoin(embeddings).where(embedded).limit(1)).length > 0;
}

/** Trade id → cosine, the closest first. */
export async function cosinesTo(db: Reader, scope: TradeFilter, space: string, query: Vector): Promise<Map<string, number>> {
  const eligible = eligibleTrades(scope);
  const cosine = sql<number>`1 - vector_distance_cos(${embeddings.vector}, ${blobOf(query)})`.as("cosine");
  const rows = await db.orm
    .select({ id: eligible.id, cosine })
    .from(eligible)
    .crossJoin(embeddings)
    .where(and(eq(embeddings.tradeKey, eligible.key), eq(embeddings.space, space), eq(embeddings.dimensions, query.length)))
    .orderBy(desc(cosine), desc(eligible.key));
  return new Map(rows.map(({ id, cosine }) => [id, Math.max(-1, Math.min(1, cosine))]));
}
