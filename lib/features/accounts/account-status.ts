import { openOrdersOf } from "@/lib/core/account/orders";
import { type AccountState, latchesOf } from "@/lib/core/state/account-state";
import { isFlat } from "@/lib/core/state/closing";
import { stopsOf } from "@/lib/core/state/stops";
import { groupLatchesOf, haltOf, isClosing, latchesFromGroup } from "@/lib/core/state/stops-on-entries";
import type { IsoTime } from "@/lib/core/time";

export function accountStatusOf(state: AccountState, now: IsoTime) {
  const { id, venue, evidence, currency } = state.config;
  const orders = openOrdersOf(state);
  return {
    id,
    venue,
    evidence,
    currency,
    halt: state.halt,
    /** Each of its groups, with that group's halt and latches. */
    groups: Object.entries(state.groups ?? {}).map(([name, standing]) => ({
      name,
      halt: standing.halt,
      latches: latchesFromGroup(state, name, standing, now),
    })),
    /** Null for an account that is not at a broker. */
    venueCheck: !state.config.broker ? null : !state.venueCheck ? "never" : state.venueCheck.passed ? "passed" : "failed",
    latches: latchesOf(state, now),
    /** Every halt and latch that binds it, its groups' included. */
    stops: stopsOf(state, now),
    /** How far a flatten or `onLoss` has come. Null while neither acts. */
    closing: !isClosing(state) ? null : state.closingFacts?.isConfirmed && isFlat(state) ? "flat" : "under_way",
    agreement: state.agreement.status,
    /** Whether the venue has the whole account set up in a way that withholds entries. */
    isUnsupported: state.unsupported?.[""] !== undefined,
    equity: state.risk?.equity ?? null,
    positions: Object.keys(state.ledger.positions).length,
    openOrders: orders.length + state.outsideOrders.length,
    unknownOrders: orders.filter(({ status }) => status === "unknown").length,
  };
}

/** An account in one line. */
export type AccountStatus = ReturnType<typeof accountStatusOf>;

/** The codes that withhold every entry, as of the last read of the venue. */
export function entryBlockersOf(state: AccountState, now: IsoTime): string[] {
  const groupLatches = groupLatchesOf(state, now);
  const { latches, agreement, unknownOrders, isUnsupported } = accountStatusOf(state, now);
  const applies = {
    halted: haltOf(state) !== null,
    daily_loss: latches.dailyLoss,
    drawdown: latches.drawdown,
    group_daily_loss: groupLatches.dailyLoss,
    group_drawdown: groupLatches.drawdown,
    market_closed: state.feed.market === "closed",
    portfolio_unreconciled: agreement !== "reconciled",
    order_unresolved: unknownOrders > 0,
    account_unsupported: isUnsupported,
  };
  const problems = state.feed.problems.filter(({ symbol }) => symbol === undefined).map(({ code }) => code);
  return [...Object.entries(applies).flatMap(([code, blocked]) => (blocked ? [code] : [])), ...problems];
}
