import type { Database, Reader } from "@/db/database";
import type { Vector } from "@/lib/core/memory/embedder";
import type { RoundTrip, TradeFilter } from "@/lib/core/trade";
import { matching } from "@/lib/features/history";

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
  const rows = await db.all<{ key: number; body: string | null }>(
    `SELECT t.key, CASE WHEN e.trade_key IS NULL THEN t.body END AS body FROM trades t
     LEFT JOIN trade_embeddings e ON e.trade_key = t.key AND e.space = ? AND e.dimensions = coalesce(?, e.dimensions)
     WHERE t.key > ? ORDER BY t.key LIMIT ?`,
    [space, dimensions, afterKey, TRADES_PER_SCAN],
  );
  const last = rows.at(-1);
  if (!last) return null;
  const texts = rows.map(({ key, body }) => ({ key, text: body === null ? "" : wordsOf(JSON.parse(body)) }));
  return { texts: texts.filter(({ text }) => text), lastKey: last.key };
}

export function saveVectors(db: Database, space: string, texts: readonly TradeText[], vectors: readonly Vector[]): Promise<void> {
  const sql = "REPLACE INTO trade_embeddings (trade_key, space, dimensions, vector) VALUES (?, ?, ?, ?)";
  return db.commit(
    texts.flatMap(({ key }, index) => {
      const vector = vectors[index];
      return vector ? [{ sql, args: [key, space, vector.length, blobOf(vector)] }] : [];
    }),
  );
}

/** Eligibility picks the rows first, so that a close match which is ineligible takes nobody's seat. */
function embeddedAmong(scope: TradeFilter, space: string): ReturnType<typeof matching> {
  const { sql, args } = matching(scope);
  return {
    sql: `FROM (SELECT t.key, t.id ${sql} ORDER BY t.closed_at DESC, t.key DESC LIMIT ?) eligible
      CROSS JOIN trade_embeddings e ON e.trade_key = eligible.key WHERE e.space = ?`,
    args: [...args, TRADES_COMPARED, space],
  };
}

export async function hasVectors(db: Reader, scope: TradeFilter, space: string): Promise<boolean> {
  const { sql, args } = embeddedAmong(scope, space);
  return (await db.get(`SELECT 1 ${sql} LIMIT 1`, args)) !== undefined;
}

/** Trade id → cosine, the closest first. */
export async function cosinesTo(db: Reader, scope: TradeFilter, space: string, query: Vector): Promise<Map<string, number>> {
  const { sql, args } = embeddedAmong(scope, space);
  const rows = await db.all<{ id: string; cosine: number }>(
    `SELECT eligible.id, 1 - vector_distance_cos(e.vector, ?) AS cosine ${sql} AND e.dimensions = ?
     ORDER BY cosine DESC, eligible.key DESC`,
    [blobOf(query), ...args, query.length],
  );
  return new Map(rows.map(({ id, cosine }) => [id, Math.max(-1, Math.min(1, cosine))]));
}
