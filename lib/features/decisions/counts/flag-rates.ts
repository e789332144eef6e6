import { and, desc, eq, gt, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { among, withinReach } from "@/db/filters";
import { accounts } from "@/db/schema";
import { decisionCounts as counts, type FlagGroup } from "@/db/views/rollups";
import { type Actor, authorize } from "@/lib/core/actor";
import { FLAGS, type Flag } from "@/lib/core/memory/item";
import { accountIdSchema, EVIDENCE_LEVELS, type EvidenceLevel } from "@/lib/core/names";
import { DAY_MS, type IsoTime, iso, msOf } from "@/lib/core/time";
import { type CountRow, countDecisions } from "./counts";

const MAX_ROWS = 50;
const MAX_DAYS = 90;

export const flagRatesSchema = z.strictObject({
  account: accountIdSchema.optional(),
  evidence: z.enum(EVIDENCE_LEVELS).optional(),
});
export type FlagRatesParams = z.output<typeof flagRatesSchema>;

/** Of so many decisions, how many carry each flag. */
export interface FlagCounts extends Record<Flag, number> {
  decisions: number;
}

export interface RateRow extends FlagCounts {
  value: string;
  /** Only of a mandate version, since each account numbers its own. */
  account: string | null;
}

export interface RateTable {
  rows: RateRow[];
  /** Before the cut to those with the most flags. */
  total: number;
}

type Scope = FlagRatesParams & { evidence: EvidenceLevel };

const byFlag = <Value>(make: (flag: Flag) => Value): Record<Flag, Value> =>
  Object.fromEntries(FLAGS.map((flag) => [flag, make(flag)])) as Record<Flag, Value>;

const sumOf = (rows: readonly CountRow[]): number => rows.reduce((sum, { n }) => sum + n, 0);

function flagCountsOf(all: readonly CountRow[], flagged: readonly CountRow[]): FlagCounts {
  return { decisions: sumOf(all), ...byFlag((flag) => sumOf(flagged.filter(({ value }) => value === flag))) };
}

function daysOf(all: readonly CountRow[], flagged: readonly CountRow[]): (FlagCounts & { at: IsoTime })[] {
  if (all.length === 0) return [];
  const [firstMs, lastMs] = [msOf(all[0]?.bucket ?? ""), msOf(all.at(-1)?.bucket ?? "")];
  const length = Math.min(MAX_DAYS, (lastMs - firstMs) / DAY_MS + 1);
  return Array.from({ length }, (_, index) => {
    const at = iso(lastMs - (length - 1 - index) * DAY_MS);
    const thatDay = ({ bucket }: CountRow): boolean => bucket === at;
    return { at, ...flagCountsOf(all.filter(thatDay), flagged.filter(thatDay)) };
  });
}

async function tableOf(db: Database, actor: Actor, { account, evidence }: Scope, group: FlagGroup): Promise<RateTable> {
  const perAccount = group === "mandateVersion";
  const sumUnder = (dimension: string) => sql<number>`sum(iif(${eq(counts.dimension, dimension)}, ${counts.n}, 0))`;
  const flagSums = byFlag((flag) => sumUnder(`${group}:${flag}`));
  const owner = sql<string | null>`${perAccount ? counts.account : null}`;
  const everyAccount = perAccount
    ? inArray(counts.account, db.orm.select({ id: accounts.id }).from(accounts))
    : eq(counts.account, "");
  const rows = await db.orm
    .select({
      account: owner,
      value: counts.value,
      decisions: sumUnder(group),
      ...flagSums,
      total: sql<number>`count(*) OVER ()`,
    })
    .from(counts)
    .where(
      and(
        withinReach(actor, counts.account, account) ?? everyAccount,
        eq(counts.span, "all"),
        eq(counts.bucket, ""),
        eq(counts.evidence, evidence),
        among(counts.dimension, [group, ...FLAGS.map((flag) => `${group}:${flag}`)]),
      ),
    )
    .groupBy(owner, counts.value)
    .having(gt(sumUnder(group), 0))
    .orderBy(desc(sql.join(Object.values(flagSums), sql` + `)), desc(sumUnder(group)), owner, counts.value)
    .limit(MAX_ROWS);
  const shown = rows.map(({ total: _total, ...row }) => row);
  // Versions read best in order, where a change of mandate shows as a change of rate.
  if (perAccount) shown.sort((a, b) => (a.account ?? "").localeCompare(b.account ?? "") || Number(a.value) - Number(b.value));
  return { rows: shown, total: rows[0]?.total ?? 0 };
}

/** How often each flag is raised, over all time, from the rollups alone. Null when there is no decision to count. */
export async function flagRates(db: Database, actor: Actor, params: FlagRatesParams, now: IsoTime = iso(Date.now())) {
  authorize(actor, "read", params.account);
  const { account } = params;
  const everyLevel = await countDecisions(db, actor, { dimension: "all", account, bucket: "day" });
  const levels = EVIDENCE_LEVELS.filter((level) => everyLevel.some((row) => row.evidence === level));
  const evidence = params.evidence ?? levels.at(-1);
  if (!evidence || !levels.includes(evidence)) return null;

  const all = everyLevel.filter((row) => row.evidence === evidence);
  const flagged = await countDecisions(db, actor, { dimension: "flag", account, evidence, bucket: "day" });
  const by = (group: FlagGroup): Promise<RateTable> => tableOf(db, actor, { account, evidence }, group);
  return {
    /** The one level that every figure is of, and all those that have decisions. */
    evidence,
    levels,
    overall: flagCountsOf(all, flagged),
    /** Every UTC day up to that of the newest decision, oldest first. Days in the future would push the real ones out. */
    days: daysOf(
      all.filter(({ bucket = "" }) => bucket <= now),
      flagged,
    ),
    groups: { agent: await by("agent"), model: await by("model"), mandateVersion: await by("mandateVersion") },
  };
}

export type FlagRates = NonNullable<Awaited<ReturnType<typeof flagRates>>>;
