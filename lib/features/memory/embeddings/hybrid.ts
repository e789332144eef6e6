import type { Reader } from "@/db/database";
import type { Embedder } from "@/lib/core/memory/embedder";
import { DEFAULT_HYBRID_ALPHA, type OutcomeRecall, type Outcomes } from "@/lib/core/messages/outcomes";
import type { TradeFilter } from "@/lib/core/trade";
import { cosinesTo, hasVectors } from "./vectors";

type Memory = Outcomes["memories"][number];

export interface TextSimilarity extends Pick<Outcomes, "mode" | "modeReason"> {
  /** Trade id → cosine, the closest first. Empty unless the mode is hybrid. */
  cosines: ReadonlyMap<string, number>;
}

const outcomeOnly = (modeReason: Outcomes["modeReason"]): TextSimilarity => ({ mode: "outcome", modeReason, cosines: new Map() });

/** How close each eligible trade's words are to the query, or why that cannot be told. */
export async function textSimilarityOf(
  db: Reader,
  embedder: Embedder | null,
  scope: TradeFilter,
  { query = "", alpha, types }: Pick<OutcomeRecall, "query" | "alpha" | "types">,
): Promise<TextSimilarity> {
  if (!embedder) return outcomeOnly("not_configured");
  if (!query.trim() || alpha === 0) return outcomeOnly("not_asked");
  if (types?.includes("episodic") === false || !(await hasVectors(db, scope, embedder.space))) return outcomeOnly("no_vectors");
  const vector = await embedder.embedQuery(query);
  if (!vector) return outcomeOnly("endpoint_failed");
  const cosines = await cosinesTo(db, scope, embedder.space, vector);
  return cosines.size === 0 ? outcomeOnly("no_vectors") : { mode: "hybrid", modeReason: null, cosines };
}

/** A memory with no vector counts as averagely close: having no text must neither lower nor raise its rank. */
export function fuse(pool: Memory[], { cosines }: TextSimilarity, alpha: number = DEFAULT_HYBRID_ALPHA): Memory[] {
  if (cosines.size === 0) return pool;
  const mean = [...cosines.values()].reduce((sum, cosine) => sum + cosine, 0) / cosines.size;
  return pool.map((memory) => {
    const cosine = (memory.type === "episodic" ? cosines.get(memory.id) : undefined) ?? null;
    const score = alpha * (cosine ?? mean) + (1 - alpha) * memory.score;
    return { ...memory, score, hybrid: { cosine, outcomeScore: memory.score } };
  });
}
