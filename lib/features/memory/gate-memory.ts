import type { Database } from "@/db/database";
import type { UsedFate } from "@/lib/core/memory/item";
import type { RecalledTrade } from "@/lib/core/messages/outcomes";
import { findTrade, listLosses } from "@/lib/features/history";
import type { GateMemory, IntendedTrade } from "@/lib/gate/memory";
import { judgeUsed } from "./items/judge";
import { retrieve } from "./items/retrieve";
import { importedBeliefs } from "./layers/imported-beliefs";
import { readRecentLayers } from "./layers/read-layers";
import { eligibleAt, type RecallCutoff } from "./outcomes/eligible";
import { CALM, presentTrade, scoreTrades } from "./outcomes/score";

/** An id that names no item may name a trade or a belief: it is eligible if it was so at the cutoff, in the action's symbol. */
async function judgeUsedOutcomes(
  db: Database,
  asOf: RecallCutoff,
  symbol: string | undefined,
  fates: UsedFate[],
): Promise<UsedFate[]> {
  // A foreign item that took the id of a trade or a belief does not stand for it.
  const namesNoItem = ({ seq, codes }: UsedFate): boolean => seq === null || codes.includes("other_agent");
  const unknown = fates.filter(namesNoItem).map(({ id }) => id);
  const scope = { ...eligibleAt(asOf), symbol };
  const eligible = new Set<string>();
  if (unknown.some((id) => id.startsWith("belief:"))) {
    const { semantic } = await readRecentLayers(db, scope);
    for (const { id } of [...semantic, ...(await importedBeliefs(db, scope))]) eligible.add(id);
  }
  for (const id of unknown) {
    const trade = await findTrade(db, scope.account, id, scope.knownBySeq);
    if (trade && trade.closedAt < scope.to && (symbol === undefined || trade.symbol === symbol)) eligible.add(id);
  }
  return fates.map((fate) => (eligible.has(fate.id) ? { id: fate.id, seq: null, standing: "eligible", codes: [] } : fate));
}

const LOSSES_SHOWN = 3;
const LOSSES_COMPARED = 25;
const REFLECTION_CHARACTERS = 500;

function shortened(trade: RecalledTrade): RecalledTrade {
  const characters = [...(trade.reflection ?? "")];
  if (characters.length <= REFLECTION_CHARACTERS) return trade;
  return { ...trade, reflection: `${characters.slice(0, REFLECTION_CHARACTERS).join("")}…` };
}

/** The losses most like an order: its direction first, then its strategy, then by score. One bounded query. */
export async function priorLosses(db: Database, asOf: RecallCutoff, intent: IntendedTrade): Promise<RecalledTrade[]> {
  const { symbol, direction, strategy, price } = intent;
  const pool = await listLosses(db, { ...eligibleAt(asOf), symbol, limit: LOSSES_COMPARED });
  const relevance = (trade: RecalledTrade): number =>
    (trade.direction === direction ? 2 : 0) + (trade.strategy === strategy ? 1 : 0);
  return scoreTrades(pool, { now: asOf.cutoff, context: { price }, order: "losses_first", mood: CALM })
    .map(presentTrade)
    .sort((a, b) => relevance(b) - relevance(a) || b.score - a.score)
    .slice(0, LOSSES_SHOWN)
    .map(shortened);
}

export const GATE_MEMORY: GateMemory = {
  search: retrieve,
  judgeUsed: async (db, view, use) => judgeUsedOutcomes(db, view, use.symbol, await judgeUsed(db, view, use)),
  priorLosses,
};
