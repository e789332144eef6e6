import type { Database } from "@/db/database";
import { loadDecisionRecord, preSubmitQuantities } from "@/db/decision-record";
import type { Draft } from "@/lib/core/account/draft";
import { ordersOf } from "@/lib/core/account/orders";
import { patchBetween } from "@/lib/core/json-patch";
import { isOpen } from "@/lib/core/order";
import { mapValues } from "@/lib/core/records";

/** Records the state that each ended order left behind. Call it only on a reconciled portfolio. */
export async function settleEndedOrders(db: Database, draft: Draft): Promise<void> {
  for (const { decisionId, requestId } of ordersOf(draft.state).filter(({ status }) => !isOpen(status))) {
    const record = await loadDecisionRecord(db, decisionId);
    if (!record) throw new Error(`Order ${decisionId} has no decision in the log. Run countersign doctor.`);
    const { cash, positions } = draft.state.ledger;
    const before = await preSubmitQuantities(db, record.proposed, record.judged);
    draft.emit("decision.settled", {
      decisionId,
      requestId,
      cash,
      positions: patchBetween(
        before,
        mapValues(positions, ({ qty }) => qty),
      ),
    });
  }
}
