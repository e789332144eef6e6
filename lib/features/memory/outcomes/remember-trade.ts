import { randomUUID } from "node:crypto";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { hashOf } from "@/lib/core/hash";
import type { RoundTrip, Trade } from "@/lib/core/trade";
import { findTrade } from "@/lib/features/history";
import type { Gate } from "@/lib/gate/gate";
import { transactOnQuota } from "@/lib/gate/quota";

/** What a reporter may leave out is unknown. The currency is then the account's, and the time of closing now. */
export type ReportedTrade = Pick<RoundTrip, "symbol" | "direction" | "net"> & Partial<RoundTrip>;

const CLOCK_SKEW_MS = 60_000;

function completed(given: ReportedTrade, id: string, closedAt: string, currency: string): RoundTrip {
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) as ReportedTrade;
  const unknown = { openedAt: null, peakQty: null, entryPrice: null, exitPrice: null, size: null, r: null };
  return { id, closedAt, currency, ...unknown, ...stated };
}

/**
 * Records one closed trade as it is reported, without checking it. It reaches reports and memory, and never the ledger or a limit.
 * The same trade under the same id is answered from the record.
 */
export async function rememberTrade(
  gate: Gate,
  actor: Actor,
  request: { account: string; trade: ReportedTrade },
): Promise<Trade> {
  const { account, trade: given } = request;
  authorize(actor, "propose", account);
  const { db } = gate.store;
  const id = given.id ?? randomUUID();

  await transactOnQuota(gate, actor, account, async (draft) => {
    const stored = await findTrade(db, account, id);
    const trade = completed(given, id, stored?.closedAt ?? draft.now, draft.state.config.currency);
    if (stored) {
      const { account: _account, origin, decisionId: _decisionId, knownSeq: _knownSeq, ...earlier } = stored;
      if (origin === "reported" && hashOf(earlier) === hashOf(trade)) return;
      throw refusal("request_conflict", `id: "${id}" already names another trade.`);
    }
    if (Date.parse(trade.closedAt) > gate.clock.nowMs() + CLOCK_SKEW_MS) {
      throw refusal("invalid_input", `closedAt: ${trade.closedAt} is in the future.`);
    }
    if (trade.openedAt !== null && trade.openedAt > trade.closedAt) {
      throw refusal("invalid_input", "openedAt: a trade cannot open later than it closed.");
    }
    draft.emit("trade.reported", { trade, by: actor.name });
  });
  return (await findTrade(db, account, id)) as Trade;
}
