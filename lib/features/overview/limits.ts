import { and, eq } from "drizzle-orm";
import type { Database } from "@/db/database";
import { withinReach } from "@/db/filters";
import { countEntriesThisWeek } from "@/db/past-facts";
import { accounts } from "@/db/schema/views";
import { openOrdersOf } from "@/lib/core/account/orders";
import type { Actor } from "@/lib/core/actor";
import { type DecimalText, dec, max, rounded, text, ZERO } from "@/lib/core/decimal";
import type { EvidenceLevel } from "@/lib/core/names";
import type { AccountState } from "@/lib/core/state/account-state";
import { avgCostOf } from "@/lib/core/state/ledger";
import type { IsoTime } from "@/lib/core/time";

export const ACCOUNTS_PER_PAGE = 20;

export interface LimitUse {
  /** Null until the venue has been read. */
  actual: DecimalText | null;
  /** Null where the mandate sets none. */
  limit: DecimalText | null;
}

export interface AccountLimits {
  account: string;
  currency: string;
  dailyLoss: LimitUse;
  drawdown: LimitUse;
  openOrders: LimitUse;
  /** By value, unless the mandate limits only the quantity. */
  largestPosition: LimitUse & { unit: "money" | "qty" };
  /** Null where the mandate sets no limit, since only the limit bounds how many there are to count. */
  entriesThisWeek: LimitUse | null;
}

const countUse = (actual: number, limit: number | undefined): LimitUse => ({
  actual: `${actual}`,
  limit: limit?.toString() ?? null,
});
const fallOf = (from: DecimalText, to: DecimalText): DecimalText => rounded(max(ZERO, dec(from).minus(to)));

function largestPositionOf({ ledger, marks, mandate, openedAt }: AccountState): AccountLimits["largestPosition"] {
  const { maxPositionNotional, maxPositionQty } = mandate.rules;
  const unit = maxPositionNotional === undefined && maxPositionQty !== undefined ? "qty" : "money";
  const largest = Object.entries(ledger.positions)
    .map(([symbol, position]) =>
      dec(position.qty)
        .abs()
        .times(unit === "qty" ? 1 : (marks[symbol] ?? avgCostOf(position))),
    )
    .reduce(max, ZERO);
  const actual = unit === "qty" ? text(largest) : rounded(largest);
  return { unit, actual: openedAt === null ? null : actual, limit: maxPositionNotional ?? maxPositionQty ?? null };
}

async function limitsOf(db: Database, state: AccountState, now: IsoTime): Promise<AccountLimits> {
  const { config, risk } = state;
  const { rules } = state.mandate;
  return {
    account: config.id,
    currency: config.currency,
    dailyLoss: {
      actual: risk && fallOf(now < risk.dayEndsAt ? risk.dayStartEquity : risk.equity, risk.equity),
      limit: rules.maxDailyLoss ?? null,
    },
    drawdown: { actual: risk && fallOf(risk.peakEquity, risk.equity), limit: rules.maxDrawdown ?? null },
    openOrders: countUse(openOrdersOf(state).length + state.outsideOrders.length, rules.maxOpenOrders),
    largestPosition: largestPositionOf(state),
    entriesThisWeek:
      rules.maxEntriesPerWeek === undefined
        ? null
        : countUse(await countEntriesThisWeek(db, config.id, now), rules.maxEntriesPerWeek),
  };
}

/** One page of a level's accounts, by name. Pages count from 1. */
export async function readLimits(
  db: Database,
  actor: Actor,
  evidence: EvidenceLevel,
  page: number,
  now: IsoTime,
): Promise<AccountLimits[]> {
  const rows = await db.orm
    .select({ state: accounts.state })
    .from(accounts)
    .where(and(eq(accounts.evidence, evidence), withinReach(actor, accounts.id)))
    .orderBy(accounts.id)
    .limit(ACCOUNTS_PER_PAGE)
    .offset((page - 1) * ACCOUNTS_PER_PAGE);
  return Promise.all(rows.map(({ state }) => limitsOf(db, state, now)));
}
