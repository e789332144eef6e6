import type { Database } from "@/db/database";
import { readHead } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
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
import { cutoffOf } from "@/lib/core/world/world";
import { findTrade, listTrades } from "@/lib/features/history";
import type { Gate } from "@/lib/gate/gate";
import { transactOnQuota } from "@/lib/gate/quota";
import { fuse, type TextSimilarity, textSimilarityOf } from "../embeddings/hybrid";
import { requireOwnSnapshot } from "../items/own-snapshot";
import { cachedFold } from "../layers/cached-fold";
import { withImportedBeliefs } from "../layers/imported-beliefs";
import { readRecentLayers, readRecentMood } from "../layers/read-layers";
import { eligibleAt, type RecallCutoff } from "./eligible";
import { presentBelief, presentTrade, rank, type ScoringContext, scoreBelief, scoreTrades } from "./score";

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

const SUMMARY_CHARACTERS = 200;

async function momentOf(gate: Gate, { account, snapshotId }: OutcomeRecall): Promise<RecallCutoff> {
  const { db } = gate.store;
  await gate.load(account);
  if (snapshotId === undefined) return { account, cutoff: gate.now(), cutoffSeq: (await readHead(db)).seq };
  const { world, taken } = await requireOwnSnapshot(db, account, snapshotId);
  return { account, cutoff: cutoffOf(world), cutoffSeq: taken.cutoffSeq };
}

function summaryOf(memory: Outcomes["memories"][number]): string {
  if (memory.type === "semantic")
    return `Belief, from a sample of ${memory.sampleSize}: ${[...memory.proposition].slice(0, SUMMARY_CHARACTERS).join("")}`;
  return `Trade: ${memory.direction} ${memory.symbol}, net ${memory.net} ${memory.currency}`;
}

/** How the account's past trades in a symbol turned out, as far as was known at a snapshot's cutoff, or is now. */
export async function recallOutcomes(gate: Gate, actor: Actor, request: OutcomeRecall): Promise<Outcomes> {
  const { account, snapshotId, symbol } = request;
  // A recall on a snapshot joins its decisions' traces, which one who may only read must not add to.
  authorize(actor, snapshotId === undefined ? "read" : "propose", account);
  const ranked = await rankOutcomes(gate.store.db, await momentOf(gate, request), request, gate.embedder, gate.conditions);
  if (snapshotId !== undefined) {
    const outcomes = ranked.memories.map((memory) => ({ id: memory.id, summary: summaryOf(memory) }));
    const likeness =
      ranked.mode === "hybrid" ? `, hybrid: ${[...(request.query ?? "")].slice(0, SUMMARY_CHARACTERS).join("")}` : "";
    const body = { snapshotId, agent: actor.name, query: `outcomes in ${symbol}${likeness}`, symbol, fates: [], outcomes };
    await transactOnQuota(gate, actor, account, (draft) => draft.emit("memory.recalled", body));
  }
  return ranked;
}
