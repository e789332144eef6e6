import type { Database } from "@/db/database";
import type { UsedFate } from "@/lib/core/memory/item";
import { findTrade } from "@/lib/features/history";
import { importedBeliefs } from "../layers/imported-beliefs";
import { readRecentLayers } from "../layers/read-layers";
import { eligibleAt, type RecallCutoff } from "./eligible";

/** An id that names no item may name a trade or a belief: it is eligible if it was so at the cutoff, in the action's symbol. */
export async function judgeUsedOutcomes(
  db: Database,
  asOf: RecallCutoff,
  symbol: string | undefined,
  fates: UsedFate[],
): Promise<UsedFate[]> {
  const unknown = fates.filter(({ seq }) => seq === null).map(({ id }) => id);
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
  return fates.map((fate) => (fate.seq === null && eligible.has(fate.id) ? { ...fate, standing: "eligible" } : fate));
}
