import type { Database } from "@/db/database";
import { findEvents } from "@/db/log";
import type { DecisionRow } from "@/db/schema";
import { dec } from "@/lib/core/decimal";
import { type ReasonCode, RULES } from "@/lib/core/rules";
import type { Check } from "@/lib/core/rules/types";
import type { IsoTime } from "@/lib/core/time";
import type { Stage, Verdict } from "@/lib/core/verdict";

const DECIMAL = /^-?\d+(\.\d+)?$/;

export const UNTRADED_OUTCOMES = ["abstained", "rejected", "no_trade", "not_placed"] as const;
export type UntradedOutcome = (typeof UNTRADED_OUTCOMES)[number];

export type SampledDecision = Pick<DecisionRow, "id" | "at" | "account" | "agent" | "verdict" | "codes" | "orderStatus">;

export type UntradedDecision = SampledDecision & { stage: Stage; outcome: UntradedOutcome };

/** The stage at which a decision failed to trade, if it did. A decision with several reasons counts once, under the first. */
export function untradedOf(decision: SampledDecision): UntradedDecision[] {
  const { verdict, codes, orderStatus } = decision;
  if (verdict === "no_trade") return [{ ...decision, stage: "model", outcome: verdict }];
  if (verdict === "abstained" || verdict === "rejected") {
    return [{ ...decision, stage: codes[0] ? RULES[codes[0]].stage : "policy", outcome: verdict }];
  }
  return orderStatus === "refused" || orderStatus === "not_placed"
    ? [{ ...decision, stage: "execution", outcome: "not_placed" }]
    : [];
}

export interface AbstentionRun extends Pick<SampledDecision, "id" | "account" | "agent" | "codes"> {
  start: IsoTime;
  end: IsoTime;
  count: number;
}

/** Groups one agent's consecutive abstentions, in one account and for the same reasons. Both lists are newest first. */
export function abstentionRunsOf(decisions: readonly SampledDecision[]): AbstentionRun[] {
  const episodes: AbstentionRun[] = [];
  const open = new Map<string, AbstentionRun>();
  for (const { id, at, account, agent, verdict, codes } of decisions) {
    const key = `${account} ${agent}`;
    const episode = open.get(key);
    if (verdict !== "abstained") open.delete(key);
    else if (episode && episode.codes.join() === codes.join()) Object.assign(episode, { start: at, count: episode.count + 1 });
    else {
      const begun = { id, account, agent, codes, start: at, end: at, count: 1 };
      episodes.push(begun);
      open.set(key, begun);
    }
  }
  return episodes;
}

export interface Miss extends Pick<Check, "actual" | "limit">, Pick<SampledDecision, "id" | "account"> {
  /** How far from the limit, as a share of it. Null for a limit of zero. */
  percent: number | null;
}

export interface Overshoot {
  verdict: Verdict;
  code: ReasonCode;
  /** The nearest miss first. */
  misses: Miss[];
}

function percentPast({ actual, limit }: Check): number | null {
  return dec(limit).eq(0) ? null : Number(dec(actual).minus(limit).div(limit).abs().times(100).toFixed(4));
}

/** The failed checks that compare two numbers, from each decision's last judgement. */
export async function overshootsOf(db: Database, decisions: readonly SampledDecision[]): Promise<Overshoot[]> {
  const verdicts = await findEvents(db, { decisionIds: decisions.map(({ id }) => id), types: ["decision.judged"] });
  const lastChecks = new Map(verdicts.map(({ body }) => [body.decisionId, body.checks]));
  const groups = new Map<string, Overshoot>();
  for (const { id, account, verdict, codes } of decisions) {
    const checks = lastChecks.get(id) ?? [];
    for (const code of codes) {
      const check = checks.find((each) => each.code === code && !each.passed);
      if (!check || RULES[code].unit === "text" || !DECIMAL.test(check.actual) || !DECIMAL.test(check.limit)) continue;
      const group = groups.get(`${verdict} ${code}`) ?? { verdict, code, misses: [] };
      group.misses.push({ id, account, actual: check.actual, limit: check.limit, percent: percentPast(check) });
      groups.set(`${verdict} ${code}`, group);
    }
  }
  const distance = ({ percent }: Miss): number => percent ?? Number.MAX_SAFE_INTEGER;
  for (const { misses } of groups.values())
    misses.sort((a, b) => distance(a) - distance(b) || dec(a.actual).abs().cmp(dec(b.actual).abs()));
  return [...groups.values()].sort((a, b) => a.verdict.localeCompare(b.verdict) || b.misses.length - a.misses.length);
}
