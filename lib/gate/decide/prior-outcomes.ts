import type { DecisionRecord } from "@/db/decision-record";
import type { RecalledTrade } from "@/lib/core/messages/outcomes";
import type { Gate } from "../gate";

/** For an entry that passed: the losses like it that were known when it was judged. */
export async function priorOutcomesOf(gate: Gate, record: DecisionRecord): Promise<RecalledTrade[]> {
  const { account, verdict, judged, proposed, events } = record;
  const judging = events.findLast(({ type }) => type === "decision.judged");
  if (!judging || judged.plan?.role !== "entry" || (verdict !== "allowed" && verdict !== "resized")) return [];
  const { terms, price } = judged.plan;
  try {
    return await gate.memory.priorLosses(
      gate.store.db,
      { account, cutoff: judged.time, cutoffSeq: judging.seq },
      {
        symbol: terms.symbol,
        direction: terms.side === "buy" ? "long" : "short",
        strategy: proposed.strategy,
        price: price === null ? undefined : Number(price),
      },
    );
  } catch (error) {
    // The order may be at the venue by now, and its agent must still be told so.
    gate.onError(error);
    return [];
  }
}
