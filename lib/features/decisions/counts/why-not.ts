import { and, desc, eq, gte, lt } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { columnsOf, ifGiven, indexedBy, withinReach } from "@/db/filters";
import { decisions } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { accountIdSchema, EVIDENCE_LEVELS, type EvidenceLevel } from "@/lib/core/names";
import { DAY_MS, HOUR_MS, type IsoTime, iso } from "@/lib/core/time";
import { STAGES, type Stage } from "@/lib/core/verdict";
import { countDecisions, endBeforeFuture } from "./counts";
import {
  abstentionRunsOf,
  overshootsOf,
  type SampledDecision,
  UNTRADED_OUTCOMES,
  type UntradedDecision,
  type UntradedOutcome,
  untradedOf,
} from "./untraded";

const SAMPLE_SIZE = 10_000;
const CHECKS_SAMPLE_SIZE = 500;
const EPISODES_SHOWN = 20;
const PAGE_SIZE = 25;
const RANGE_DAYS = { "24h": 1, "7d": 7, "30d": 30, all: null } as const;

export const whyNotSchema = z.object({
  account: accountIdSchema.optional(),
  evidence: z.enum(EVIDENCE_LEVELS).optional(),
  range: z.enum(["24h", "7d", "30d", "all"]).default("30d"),
  stage: z.enum(STAGES).optional(),
  outcome: z.enum(UNTRADED_OUTCOMES).optional(),
  page: z.coerce.number().int().min(1).default(1),
});
export type WhyNotParams = z.output<typeof whyNotSchema>;

async function newestDecisions(
  db: Database,
  actor: Actor,
  scope: { account?: string; evidence: EvidenceLevel; from?: IsoTime; to?: IsoTime },
): Promise<SampledDecision[]> {
  const index = scope.account === undefined && actor.accounts === null ? "decisions_at" : "decisions_account_at";
  return db.orm
    .select(columnsOf(decisions, "id", "at", "account", "agent", "verdict", "codes", "orderStatus"))
    .from(indexedBy(decisions, index))
    .where(
      and(
        withinReach(actor, decisions.account, scope.account),
        eq(decisions.evidence, scope.evidence),
        ifGiven(gte, decisions.at, scope.from),
        ifGiven(lt, decisions.at, scope.to),
      ),
    )
    .orderBy(desc(decisions.at), desc(decisions.seq))
    .limit(SAMPLE_SIZE);
}

/** Null when the range holds no decision. The range begins at a whole bucket, so that the rollups answer for it. */
export async function whyNot(db: Database, actor: Actor, { nowMs, ...params }: WhyNotParams & { nowMs: number }) {
  authorize(actor, "read", params.account);
  const { account, range, page } = params;
  const days = RANGE_DAYS[range];
  const [bucket, bucketMs] = range === "24h" ? (["hour", HOUR_MS] as const) : (["day", DAY_MS] as const);
  const endMs = (Math.floor(nowMs / bucketMs) + 1) * bucketMs;
  const from = days === null ? undefined : iso(endMs - days * DAY_MS);
  const to = from && (await endBeforeFuture(db, iso(endMs)));
  const all = await countDecisions(db, actor, { dimension: "all", account, from, to, bucket });
  const levels = EVIDENCE_LEVELS.filter((level) => all.some((row) => row.evidence === level));
  const evidence = params.evidence ?? levels.at(-1);
  if (!evidence || !levels.includes(evidence)) return null;

  const sample = await newestDecisions(db, actor, { account, evidence, from, to });
  const losses = sample.flatMap(untradedOf);
  const lostAt = (stage?: Stage, outcome?: UntradedOutcome): UntradedDecision[] =>
    losses.filter((loss) => loss.stage === stage && loss.outcome === outcome);
  const chosen = lostAt(params.stage, params.outcome);
  const episodes = abstentionRunsOf(sample);
  const stopped = losses.filter(({ outcome }) => outcome === "abstained" || outcome === "rejected").slice(0, CHECKS_SAMPLE_SIZE);
  return {
    /** The one level that every figure is of, and all those with decisions in the range. */
    evidence,
    levels,
    from,
    to,
    bucket,
    verdicts: all.filter((row) => row.evidence === evidence),
    reasons: await countDecisions(db, actor, { dimension: "code", account, evidence, from, to, bucket }),
    /** How many of the newest decisions the stages and episodes are drawn from. */
    sampled: sample.length,
    stages: STAGES.flatMap((stage) => UNTRADED_OUTCOMES.map((outcome) => ({ stage, outcome, n: lostAt(stage, outcome).length }))),
    /** A page of the decisions behind the chosen stage and outcome. */
    chosen: {
      items: chosen.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE),
      total: chosen.length,
      more: chosen.length > page * PAGE_SIZE,
    },
    episodes: { newest: episodes.slice(0, EPISODES_SHOWN), total: episodes.length },
    overshoots: { groups: await overshootsOf(db, stopped), sampled: stopped.length },
  };
}

export type WhyNot = NonNullable<Awaited<ReturnType<typeof whyNot>>>;
