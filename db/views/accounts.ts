import { canonicalJson } from "@/lib/core/hash";
import { decisionIdIn } from "@/lib/core/order";
import type { AccountState } from "@/lib/core/state/account-state";
import { activityKey, cashKey } from "@/lib/core/venue-read";
import type { RawStatement } from "../drivers/driver";
import { accounts, activities, breaks, closedTrades, mandates, snapshots, unrecordedOrders } from "../schema";
import { insert, update, type View } from "./view";

function noteUnrecorded(seq: number, clientOrderId: string | null): RawStatement[] {
  const decisionId = decisionIdIn(clientOrderId);
  return decisionId === null ? [] : [insert(unrecordedOrders, { decisionId, seq }, "IGNORE")];
}

/** An account's state is not projected: the writer stores what `applyEvent` made of it, and a rebuild applies the events again. */
export function accountRow(state: AccountState): RawStatement {
  return {
    sql: `INSERT INTO accounts (id, evidence, version, state) VALUES (?, ?, ?, ?)
          ON CONFLICT (id) DO UPDATE SET version = excluded.version, state = excluded.state`,
    args: [state.config.id, state.config.evidence, state.version, canonicalJson(state)],
  };
}

export const accountsView: View = {
  name: "accounts",
  version: 3,
  tables: [accounts, mandates, snapshots, unrecordedOrders, activities, closedTrades, breaks],
  projection: {
    "mandate.set": ({ seq, account, body }) => [
      insert(mandates, { account, version: body.version, seq, at: body.time, author: body.by, hash: body.hash, note: body.note }),
    ],
    "snapshot.taken": ({ seq, account, body }) => [insert(snapshots, { id: body.snapshotId, account, seq }, "IGNORE")],
    "fill.booked": ({ seq, account, body: { fill, closed, external } }) => [
      insert(activities, { account, id: fill.id, seq }),
      ...(external ? noteUnrecorded(seq, fill.clientOrderId) : []),
      ...(closed
        ? [insert(closedTrades, { seq, account, symbol: fill.symbol, closedAt: fill.at, size: closed.size, net: closed.net })]
        : []),
    ],
    "fee.corrected": ({ seq, account, body: { id, symbol, trade } }) => [
      insert(activities, { account, id: cashKey({ id }), seq }),
      ...(trade
        ? [update(closedTrades, { account, symbol, closedAt: trade.closedAt, size: trade.size }, { net: trade.net })]
        : []),
    ],
    "split.booked": ({ seq, account, body }) => [insert(activities, { account, id: body.split.id, seq })],
    "cash.moved": ({ seq, account, body }) => [insert(activities, { account, id: activityKey(body.move), seq })],
    "cash.rebooked": ({ account, body: { endsBreaks, by = "the venue", time, note } }) => {
      const ended = { status: "acknowledged", acknowledgedBy: by, acknowledgedAt: time, note } as const;
      return endsBreaks ? [update(breaks, { account, kind: "cash_unexplained", status: "open" }, ended)] : [];
    },
    "break.recorded": ({ seq, account, body: { time, kind, symbol, decisionId, ours, theirs, by } }) => [
      insert(breaks, {
        ...{ seq, account, at: time, kind, symbol, decisionId, ours, theirs },
        // Whoever accepted the venue's figure has already seen the break.
        ...(by ? { status: "acknowledged" as const, acknowledgedBy: by, acknowledgedAt: time } : { status: "open" as const }),
      }),
    ],
    "break.acknowledged": ({ body: { breakSeq, by, time, note } }) => [
      update(breaks, { seq: breakSeq }, { status: "acknowledged", acknowledgedBy: by, acknowledgedAt: time, note }),
    ],
  },
};
