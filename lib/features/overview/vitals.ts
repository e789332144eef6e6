import { gt } from "drizzle-orm";
import type { Database } from "@/db/database";
import { columnsOf } from "@/db/filters";
import { accounts } from "@/db/schema/views";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { EVIDENCE_LEVELS, type EvidenceLevel } from "@/lib/core/names";
import type { AccountState } from "@/lib/core/state/account-state";
import { iso } from "@/lib/core/time";
import { standingOf } from "@/lib/features/accounts";
import { type CountRow, countDecisions } from "@/lib/features/decisions";

const ACCOUNTS_PER_READ = 200;

const noAccounts = () => ({
  accounts: 0,
  halted: 0,
  latched: 0,
  unreconciled: 0,
  feedProblems: 0,
  openOrders: 0,
  unknownOrders: 0,
  holds: 0,
});

export type Tally = ReturnType<typeof noAccounts>;

/** What a monitor watches, over all accounts. Evidence levels are never added together. */
export interface Vitals {
  decisions: CountRow[];
  byEvidence: Record<EvidenceLevel, Tally>;
}

export async function readVitals(db: Database, actor: Actor, { nowMs }: { nowMs: number }): Promise<Vitals> {
  authorize(actor, "read");
  if (actor.accounts !== null) throw refusal("forbidden", "Metrics cover every account, so they need a key that reaches all.");
  const now = iso(nowMs);
  const byEvidence = Object.fromEntries(EVIDENCE_LEVELS.map((level) => [level, noAccounts()])) as Vitals["byEvidence"];
  for await (const state of everyAccount(db)) {
    const { evidence, halt, latches, agreement, openOrders, unknownOrders } = standingOf(state, now);
    const tally = byEvidence[evidence];
    tally.accounts += 1;
    tally.halted += Number(halt !== null);
    tally.latched += Number(latches.dailyLoss || latches.drawdown);
    tally.unreconciled += Number(agreement === "mismatch");
    tally.feedProblems += Number(state.feed.problems.length > 0);
    tally.openOrders += openOrders;
    tally.unknownOrders += unknownOrders;
    tally.holds += Object.values(state.holds).filter(({ expiresAt }) => expiresAt > now).length;
  }
  return { decisions: await countDecisions(db, actor, { dimension: "all" }), byEvidence };
}

async function* everyAccount(db: Database): AsyncGenerator<AccountState> {
  let after = "";
  for (;;) {
    const rows = await db.orm
      .select(columnsOf(accounts, "id", "state"))
      .from(accounts)
      .where(gt(accounts.id, after))
      .orderBy(accounts.id)
      .limit(ACCOUNTS_PER_READ);
    for (const { id, state } of rows) {
      after = id;
      yield state;
    }
    if (rows.length < ACCOUNTS_PER_READ) return;
  }
}
