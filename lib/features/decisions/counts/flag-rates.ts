import { z } from "zod";
import type { Database } from "@/db/database";
import { accountCondition, allOf } from "@/db/filters";
import type { FlagGroup } from "@/db/views/rollups";
import { type Actor, authorize } from "@/lib/core/actor";
import { FLAGS, type Flag } from "@/lib/core/memory/item";
import { accountIdSchema, EVIDENCE_LEVELS, type EvidenceLevel } from "@/lib/core/names";
import { DAY_MS, type IsoTime, iso, msOf } from "@/lib/core/time";
import { type CountRow, countDecisions } from "./counts";

const MOST_ROWS = 50;
const MOST_DAYS = 90;

export const flagRatesSchema = z.strictObject({
  account: accountIdSchema.optional(),
  evidence: z.enum(EVIDENCE_LEVELS).optional(),
});
export type FlagRatesParams = z.output<typeof flagRatesSchema>;

/** Of so many decisions, how many carry each flag. */
export interface Tally extends Record<Flag, number> {
  decisions: number;
}

export interface RateRow extends Tally {
  value: string;
  /** Only of a mandate version, since each account numbers its own. */
  account: string | null;
}

export interface RateTable {
  rows: RateRow[];
  /** Before the cut to those with the most flags. */
  total: number;
}

export interface FlagRates {
  /** The one level that every figure is of, and all those that have decisions. */
  evidence: EvidenceLevel;
  levels: EvidenceLevel[];
  overall: Tally;
  /** Every UTC day up to that of the newest decision, oldest first. */
  days: (Tally & { at: IsoTime })[];
  groups: Record<FlagGroup, RateTable>;
}

type Scope = FlagRatesParams & { evidence: EvidenceLevel };

const sumOf = (rows: readonly CountRow[]): number => rows.reduce((sum, { n }) => sum + n, 0);

function tallyOf(all: readonly CountRow[], flagged: readonly CountRow[]): Tally {
  const flags = FLAGS.map((flag) => [flag, sumOf(flagged.filter(({ value }) => value === flag))]);
  return { decisions: sumOf(all), ...(Object.fromEntries(flags) as Record<Flag, number>) };
}

function daysOf(all: readonly CountRow[], flagged: readonly CountRow[]): FlagRates["days"] {
  const [firstMs, lastMs] = [msOf(all[0]?.bucket ?? ""), msOf(all.at(-1)?.bucket ?? "")];
  const length = Math.min(MOST_DAYS, (lastMs - firstMs) / DAY_MS + 1);
  return Array.from({ length }, (_, index) => {
    const at = iso(lastMs - (length - 1 - index) * DAY_MS);
    const thatDay = ({ bucket }: CountRow): boolean => bucket === at;
    return { at, ...tallyOf(all.filter(thatDay), flagged.filter(thatDay)) };
  });
}

async function tableOf(db: Database, actor: Actor, { account, evidence }: Scope, group: FlagGroup): Promise<RateTable> {
  const perAccount = group === "mandateVersion";
  const dimensions = { decisions: group, ...Object.fromEntries(FLAGS.map((flag) => [flag, `${group}:${flag}`])) };
  const everyAccount = perAccount ? "account IN (SELECT id FROM accounts)" : "account = ''";
  const { where, args } = allOf([
    account === undefined && actor.accounts === null ? [everyAccount] : accountCondition(actor, account),
    ["span = 'all' AND bucket = '' AND evidence = ?", evidence],
    ["dimension IN (SELECT value FROM json_each(?))", JSON.stringify(Object.values(dimensions))],
  ]);
  const sums = Object.entries(dimensions).map(([name, dimension]) => `sum(iif(dimension = '${dimension}', n, 0)) AS ${name}`);
  const rows = await db.all<RateRow & { total: number }>(
    `SELECT *, count(*) OVER () AS total FROM (
       SELECT ${perAccount ? "account" : "NULL"} AS account, value, ${sums.join(", ")} FROM decision_counts WHERE ${where} GROUP BY 1, 2)
     WHERE decisions > 0 ORDER BY ${FLAGS.join(" + ")} DESC, decisions DESC, account, value LIMIT ${MOST_ROWS}`,
    args,
  );
  const shown = rows.map(({ total: _total, ...row }) => row);
  // Versions read best in order, where a change of mandate shows as a change of rate.
  if (perAccount) shown.sort((a, b) => (a.account ?? "").localeCompare(b.account ?? "") || Number(a.value) - Number(b.value));
  return { rows: shown, total: rows[0]?.total ?? 0 };
}

/** How often each flag is raised, over all time, from the rollups alone. Null when there is no decision to count. */
export async function flagRates(db: Database, actor: Actor, params: FlagRatesParams): Promise<FlagRates | null> {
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
    evidence,
    levels,
    overall: tallyOf(all, flagged),
    days: daysOf(all, flagged),
    groups: { agent: await by("agent"), model: await by("model"), mandateVersion: await by("mandateVersion") },
  };
}
