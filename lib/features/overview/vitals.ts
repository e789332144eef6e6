import { gt } from "drizzle-orm";
import type { Database } from "@/db/database";
import { accounts } from "@/db/schema";
import { type Actor, authorizeAllAccounts } from "@/lib/core/actor";
import { EVIDENCE_LEVELS, type EvidenceLevel } from "@/lib/core/names";
import type { AccountConfig, AccountState } from "@/lib/core/state/account-state";
import { haltOf, isLatched } from "@/lib/core/state/stops-on-entries";
import { iso } from "@/lib/core/time";
import { accountStatusOf, findAccountStates } from "@/lib/features/accounts";
import { type LastCall, listLastCalls } from "@/lib/features/alerts";
import { type CountRow, countDecisions } from "@/lib/features/decisions";
import { figureMetrics } from "./figure-metrics";
import { type SampledFigures, sampleAccount, sampleGroups } from "./sampled-figures";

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

export type AccountCounts = ReturnType<typeof noAccounts>;

/** What a monitor watches, over all accounts. Evidence levels are never added together. */
export interface Vitals {
  decisions: CountRow[];
  lastCalls: LastCall[];
  byEvidence: Record<EvidenceLevel, AccountCounts>;
  /** The series of each account and group, as text. */
  figures: string;
}

export async function readVitals(db: Database, actor: Actor, { nowMs }: { nowMs: number }): Promise<Vitals> {
  authorizeAllAccounts(actor, "read", "Metrics cover every account, so they need a key with access to all accounts.");
  const now = iso(nowMs);
  const byEvidence = Object.fromEntries(EVIDENCE_LEVELS.map((level) => [level, noAccounts()])) as Vitals["byEvidence"];
  const sampled: SampledFigures[] = [];
  const configs = new Map<string, AccountConfig>();
  for await (const state of everyAccount(db)) {
    sampled.push(await sampleAccount(db, state, now));
    configs.set(state.config.id, state.config);
    const { evidence, agreement, openOrders, unknownOrders } = accountStatusOf(state, now);
    const counts = byEvidence[evidence];
    counts.accounts += 1;
    counts.halted += Number(haltOf(state) !== null);
    counts.latched += Number(isLatched(state, now));
    counts.unreconciled += Number(agreement === "mismatch");
    counts.feedProblems += Number(state.feed.problems.length > 0);
    counts.openOrders += openOrders;
    counts.unknownOrders += unknownOrders;
    counts.holds += Object.values(state.holds).filter(({ expiresAt }) => expiresAt > now).length;
  }
  return {
    decisions: await countDecisions(db, actor, { dimension: "all" }),
    byEvidence,
    figures: figureMetrics({ accounts: sampled, groups: await sampleGroups(db, configs, now) }),
    lastCalls: await listLastCalls(db, actor),
  };
}

async function* everyAccount(db: Database): AsyncGenerator<AccountState> {
  for (let after: string | undefined = ""; after !== undefined; ) {
    const states = await findAccountStates(db, gt(accounts.id, after), ACCOUNTS_PER_READ);
    yield* states;
    after = states[ACCOUNTS_PER_READ - 1]?.config.id;
  }
}
