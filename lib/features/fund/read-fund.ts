import { and, ne } from "drizzle-orm";
import type { Database, Reader } from "@/db/database";
import { withinReach } from "@/db/filters";
import { accounts } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { type DecimalText, sum, text } from "@/lib/core/decimal";
import type { DoubtCounts, GroupSummary } from "@/lib/core/messages/groups";
import { EVIDENCE_LEVELS, type EvidenceLevel } from "@/lib/core/names";
import { groupBy } from "@/lib/core/records";
import { type IsoTime, iso } from "@/lib/core/time";
import type { Exposure } from "@/lib/core/world/world";
import { stateField } from "@/lib/features/accounts";
import { findGroupsInReach, summarizeGroups } from "./group-summary";
import { countDoubts, exposureIn, type Holdings, holdingsLoader } from "./holdings";
import { type Paged, pageOf } from "./paging";
import type { FundParams } from "./params";

const GROUPS_PER_PAGE = 10;

export interface TradingAccount {
  id: string;
  evidence: EvidenceLevel;
  currency: string;
}

/** The sums over the viewer's accounts of one evidence level and currency. */
export interface Pool extends Exposure {
  evidence: EvidenceLevel;
  currency: string;
  accounts: number;
  /** Both are null if none has been read yet. Each account counts its own trading day. */
  equity: DecimalText | null;
  dayResult: DecimalText | null;
  doubts: DoubtCounts;
}

export interface Fund {
  /** The level nearest to real money first. */
  pools: Pool[];
  groups: Paged<GroupSummary>;
}

/** A replay is a record of the past, so it holds nothing now and can join no group. */
export async function listTradingAccounts(db: Reader, actor: Actor): Promise<TradingAccount[]> {
  authorize(actor, "read");
  return db.orm
    .select({ id: accounts.id, evidence: accounts.evidence, currency: stateField<string>("config.currency") })
    .from(accounts)
    .where(and(withinReach(actor, accounts.id), ne(accounts.evidence, "replay")))
    .orderBy(accounts.id);
}

function totalOf(all: readonly Holdings[], key: "equity" | "dayResult"): DecimalText | null {
  const known = all.flatMap((each) => each[key] ?? []);
  return known.length === 0 ? null : text(sum(known));
}

function poolsOf(all: readonly Holdings[]): Pool[] {
  return EVIDENCE_LEVELS.toReversed().flatMap((evidence) => {
    const ofLevel = all.filter(({ state }) => state.config.evidence === evidence);
    return [...groupBy(ofLevel, ({ state }) => state.config.currency)]
      .map(([currency, members]) => ({
        evidence,
        currency,
        accounts: members.length,
        equity: totalOf(members, "equity"),
        dayResult: totalOf(members, "dayResult"),
        ...exposureIn(members.flatMap(({ values }) => values)),
        doubts: countDoubts(members),
      }))
      .sort((a, b) => b.accounts - a.accounts || a.currency.localeCompare(b.currency));
  });
}

export async function readFund(db: Database, actor: Actor, params: FundParams, now: IsoTime = iso(Date.now())): Promise<Fund> {
  authorize(actor, "read");
  return db.readConsistently(async (reader) => {
    const load = await holdingsLoader(reader, now);
    const all = await load((await listTradingAccounts(reader, actor)).map(({ id }) => id));
    // A group cannot be deleted, so those that were emptied go last.
    const found = (await findGroupsInReach(reader, actor)).sort((a, b) => Number(a.size === 0) - Number(b.size === 0));
    const page = pageOf(found, params.groupPage, GROUPS_PER_PAGE);
    return { pools: poolsOf(all), groups: { ...page, items: await summarizeGroups(reader, actor, page.items, load, now) } };
  });
}
