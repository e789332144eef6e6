import type { Statement } from "@/db/database";
import { decisionIdIn } from "@/lib/core/order";
import { insert, type Projection, update } from "./sql";

function noteUnrecorded(seq: number, clientOrderId: string | null): Statement[] {
  const decisionId = decisionIdIn(clientOrderId);
  return decisionId === null ? [] : [insert("unrecorded_orders", { decision_id: decisionId, seq }, "IGNORE")];
}

export const accountsProjection: Projection = {
  "mandate.set": ({ seq, account, body }) => [
    insert("mandates", { account, version: body.version, seq, at: body.time, author: body.by, hash: body.hash, note: body.note }),
  ],
  "snapshot.taken": ({ seq, account, body }) => [insert("snapshots", { id: body.snapshotId, account, seq }, "IGNORE")],
  "fill.booked": ({ seq, account, body: { fill, closed, external } }) => [
    insert("activities", { account, id: fill.id, seq }),
    ...(external ? noteUnrecorded(seq, fill.clientOrderId) : []),
    ...(closed
      ? [insert("closed_trades", { seq, account, symbol: fill.symbol, closed_at: fill.at, size: closed.size, net: closed.net })]
      : []),
  ],
  "split.booked": ({ seq, account, body }) => [insert("activities", { account, id: body.split.id, seq })],
  "break.recorded": ({ seq, account, body: { time, kind, symbol, decisionId, ours, theirs, by } }) => [
    insert("breaks", {
      ...{ seq, account, at: time, kind, symbol, decision_id: decisionId, ours, theirs },
      // Whoever accepted the venue's figure has already seen the break.
      ...(by ? { status: "acknowledged", acknowledged_by: by, acknowledged_at: time } : { status: "open" }),
    }),
  ],
  "break.acknowledged": ({ body: { breakSeq, by, time, note } }) => [
    update("breaks", { seq: breakSeq }, { status: "acknowledged", acknowledged_by: by, acknowledged_at: time, note }),
  ],
};
