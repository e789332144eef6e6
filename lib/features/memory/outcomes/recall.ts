import type { Database } from "@/db/database";
import type { Embedder } from "@/lib/core/memory/embedder";
import {
  type ConditionsAt,
  filledIn,
  type MarketConditions,
  NO_MARKET_CONDITIONS,
  withConditions,
} from "@/lib/core/memory/market-conditions";
import { DEFAULT_RECALL_LIMIT } from "@/lib/core/messages/memory";
import {
  OUTCOME_TYPES,
  type OutcomeRecall,
  type Outcomes,
  type RecalledBelief,
  type RecalledTrade,
} from "@/lib/core/messages/outcomes";
import type { TradeFilter } from "@/lib/core/trade";
import { findTrade, listTrades } from "@/lib/features/history";
import { fuse, type TextSimilarity, textSimilarityOf } from "../embeddings/hybrid";
import { cachedFold } from "../layers/cached-fold";
import { withImportedBeliefs } from "../layers/imported-beliefs";
import { readRecentLayers, readRecentMood } from "../layers/read-layers";
import { eligibleAt, type RecallCutoff } from "./eligible";
import { presentBelief, presentTrade } from "./present";
import { rank, type ScoringContext, scoreBelief, scoreTrades } from "./score";

const TRADES_PER_RESULT = 5;
const BELIEFS_PER_RESULT = 3;

const readMood = cachedFold(readRecentMood);
const readBeliefs = cachedFold(async (db, scope) => (await readRecentLayers(db, scope)).semantic);

type OutcomeQuestion = Omit<OutcomeRecall, "account" | "snapshotId">;

/** Losses are fetched apart, or after a run of wins there would be none to fill the places reserved for them. */
async function tradePool(
  db: Database,
  scope: TradeFilter,
  situation: ScoringContext,
  limit: number,
  { cosines }: TextSimilarity,
  conditionsAt: ConditionsAt,
): Promise<RecalledTrade[]> {
  const newest = { ...scope, newestFirst: true, limit };
  const found = [...(await listTrades(db, newest)), ...(await listTrades(db, { ...newest, lossesOnly: true }))];
  // The trades closest to the query join the pool even when they are too old for it.
  const pooled = new Set(found.map(({ id }) => id));
  for (const id of [...cosines.keys()].slice(0, limit)) {
    const trade = pooled.has(id) ? null : await findTrade(db, scope.account, id, scope.knownBySeq);
    if (trade) found.push(trade);
  }
  const distinct = [...new Map(found.map((trade) => [trade.id, trade])).values()];
  const described = distinct.map((trade) => withConditions(trade, conditionsAt));
  return scoreTrades(described, situation).map(presentTrade);
}

async function beliefPool(db: Database, scope: TradeFilter, situation: ScoringContext, limit: number): Promise<RecalledBelief[]> {
  const semantic = await withImportedBeliefs(db, scope, await readBeliefs(db, scope));
  const newest = semantic.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt)).slice(0, limit);
  return newest.map((belief) => presentBelief(belief, scoreBelief(belief, situation)));
}

/** Ranks the eligible trades and beliefs of one symbol by outcome, likeness, age, confidence, mood and, if it can, words. */
export async function rankOutcomes(
  db: Database,
  asOf: RecallCutoff,
  question: OutcomeQuestion,
  embedder: Embedder | null = null,
  conditions: MarketConditions = NO_MARKET_CONDITIONS,
): Promise<Outcomes> {
  const { symbol, strategy, order = "outcome", types = OUTCOME_TYPES, limit = DEFAULT_RECALL_LIMIT } = question;
  const eligible = eligibleAt(asOf);
  const mood = await readMood(db, eligible);
  const conditionsAt = await conditions(symbol);
  const context = filledIn(question.context, asOf.cutoff, conditionsAt);
  const situation = { now: asOf.cutoff, context, order, mood };
  const scope = { ...eligible, symbol, strategy };
  const likeness = await textSimilarityOf(db, embedder, scope, question);
  const pool = [
    ...(types.includes("episodic")
      ? await tradePool(db, scope, situation, TRADES_PER_RESULT * limit, likeness, conditionsAt)
      : []),
    ...(types.includes("semantic") ? await beliefPool(db, scope, situation, BELIEFS_PER_RESULT * limit) : []),
  ];
  const memories = rank(fuse(pool, likeness, question.alpha), order, limit);
  const { mode, modeReason } = likeness;
  return {
    status: memories.length > 0 ? "ok" : "no_eligible_memory",
    order,
    mode,
    modeReason,
    asOf: asOf.cutoff,
    mood: situation.mood,
    memories,
  };
}
