import { and, desc, eq } from "drizzle-orm";
import { decisions } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { mapValues } from "@/lib/core/records";
import { stopsOf } from "@/lib/core/state/stops";
import { haltOf } from "@/lib/core/state/stops-on-entries";
import { entryBlockersOf } from "@/lib/features/accounts/account-status";
import type { Gate } from "@/lib/gate/gate";

/** From the record alone, so that it answers while the broker does not. */
export async function brakeStatus(gate: Gate, actor: Actor, account: string) {
  authorize(actor, "read", account);
  const state = await gate.load(account);
  const { config, mandate } = state;
  const { rules } = mandate;
  const now = gate.now();
  const urlOf = (id: string): string => `${gate.publicUrl()}/decisions/${id}`;
  const [last] = await gate.store.db.orm
    .select()
    .from(decisions)
    .where(and(eq(decisions.account, account), eq(decisions.kind, "proposal")))
    .orderBy(desc(decisions.seq))
    .limit(1);
  return {
    account,
    account_id: config.broker?.accountId ?? null,
    broker: config.venue,
    evidence: config.evidence,
    policy_id: `${account}/v${mandate.version}`,
    policy_hash: mandate.hash,
    allowed_symbols: rules.symbols,
    max_order_notional: rules.maxOrderNotional ?? null,
    max_position_notional: rules.maxPositionNotional ?? null,
    max_daily_loss: rules.maxDailyLoss ?? null,
    max_daily_loss_pct: rules.maxDailyLossPct ?? null,
    max_drawdown: rules.maxDrawdown ?? null,
    max_drawdown_pct: rules.maxDrawdownPct ?? null,
    approval_notional: rules.approvalNotional ?? null,
    second_approval_notional: rules.secondApprovalNotional ?? null,
    require_protective_stop: rules.requireStop,
    mandate: rules,
    halt: haltOf(state)?.level ?? null,
    /** Each halt and latch, its groups' included. An operator's note is not for the agent. */
    stops: stopsOf(state, now).map((stop) => ({ ...stop, note: null })),
    /** Why entries are withheld, as of the last read of the broker. */
    entries_blocked_by: entryBlockersOf(state, now),
    positions: mapValues(state.ledger.positions, ({ qty }) => qty),
    unprotected: state.unprotected,
    waiting_holds: Object.entries(state.holds)
      .filter(([, { expiresAt }]) => expiresAt > now)
      .map(([id, hold]) => ({
        url: urlOf(id),
        terms_fingerprint: hold.fingerprint,
        expires_at: hold.expiresAt,
        approvals: hold.approvedBy === undefined ? 0 : 1,
      })),
    last_decision: last ? { id: last.id, url: urlOf(last.id), verdict: last.verdict, summary: last.summary } : null,
    note: "Only a person can approve an order, lift a halt or change these limits. A halt never stops a close.",
  };
}
