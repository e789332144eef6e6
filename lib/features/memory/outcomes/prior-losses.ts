import type { Database } from "@/db/database";
import type { RecalledTrade } from "@/lib/core/messages/outcomes";
import { listLosses } from "@/lib/features/history";
import type { IntendedTrade } from "@/lib/gate/memory";
import { eligibleAt, type RecallCutoff } from "./eligible";
import { presentTrade } from "./present";
import { CALM, scoreTrades } from "./score";

const SHOWN = 3;
const POOL = 25;
const REFLECTION_CHARACTERS = 500;

function shortened(trade: RecalledTrade): RecalledTrade {
  const characters = [...(trade.reflection ?? "")];
  if (characters.length <= REFLECTION_CHARACTERS) return trade;
  return { ...trade, reflection: `${characters.slice(0, REFLECTION_CHARACTERS).join("")}…` };
}

/** The losses most like an order: its direction first, then its strategy, then by score. One bounded query. */
export async function priorLosses(db: Database, asOf: RecallCutoff, intent: IntendedTrade): Promise<RecalledTrade[]> {
  const { symbol, direction, strategy, price } = intent;
  const pool = await listLosses(db, { ...eligibleAt(asOf), symbol, limit: POOL });
  const relevance = (trade: RecalledTrade): number =>
    (trade.direction === direction ? 2 : 0) + (trade.strategy === strategy ? 1 : 0);
  return scoreTrades(pool, { now: asOf.cutoff, context: { price }, order: "losses_first", mood: CALM })
    .map(presentTrade)
    .sort((a, b) => relevance(b) - relevance(a) || b.score - a.score)
    .slice(0, SHOWN)
    .map(shortened);
}
