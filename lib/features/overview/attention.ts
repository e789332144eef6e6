import type { Database } from "@/db/database";
import { ordersOf } from "@/lib/core/account/orders";
import { type Actor, authorize } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";
import type { AccountState, Feed } from "@/lib/core/state/account-state";
import { latchesOf } from "@/lib/core/state/latches";
import { type IsoTime, iso, msOf } from "@/lib/core/time";
import type { HaltLevel } from "@/lib/core/world/world";
import { withinReach } from "@/lib/features/accounts";

interface Silence {
  account: string;
  evidence: EvidenceLevel;
  /** The time of its last decision. */
  since: IsoTime;
  usualGapSeconds: number;
}

const RECENT_DECISIONS = 20;
const LEAST_DECISIONS = 8;
/** The longest recent gaps may be nights or outages, which are no part of the rhythm. */
const GAPS_IGNORED = 2;
const USUAL_GAPS_MISSED = 3;
const LEAST_SILENCE_SECONDS = 300;

const recentTimes = (limit: string): string =>
  `SELECT at FROM decisions WHERE account = accounts.id ORDER BY at DESC LIMIT ${limit}`;

/** Accounts whose agent has been quiet for far longer than is usual for it. Time before the market opened does not count. */
function findSilences(db: Database, actor: Actor, now: IsoTime, limit: number): Promise<Silence[]> {
  const reach = withinReach(actor, "id");
  return db.all<Silence>(
    `WITH quiet AS MATERIALIZED (
       SELECT id AS account, evidence, (${recentTimes("1")}) AS since,
         unixepoch(?) - unixepoch(max((${recentTimes("1")}), state ->> '$.feed.marketSince')) AS seconds
       FROM accounts
       WHERE ${reach.sql} AND state ->> '$.feed.market' = 'open' AND state ->> '$.halt' IS NULL
         AND (${recentTimes(`1 OFFSET ${LEAST_DECISIONS - 1}`)}) IS NOT NULL
     ), paced AS MATERIALIZED (
       SELECT quiet.*, (
         SELECT unixepoch(at) - unixepoch(lag(at) OVER (ORDER BY at)) AS gap FROM (${recentTimes(`${RECENT_DECISIONS}`)})
         ORDER BY gap DESC LIMIT 1 OFFSET ${GAPS_IGNORED}
       ) AS usualGapSeconds
       FROM quiet JOIN accounts ON accounts.id = quiet.account WHERE seconds > ${LEAST_SILENCE_SECONDS}
     )
     SELECT account, evidence, since, usualGapSeconds FROM paced
     WHERE seconds > ${USUAL_GAPS_MISSED} * usualGapSeconds ORDER BY since DESC LIMIT ?`,
    [now, ...reach.args, limit],
  );
}

type Concern =
  | { kind: "unknown_order"; decisionId: string; symbol: string }
  | { kind: "holds"; count: number; firstExpiresAt: IsoTime }
  | { kind: "difference"; symbols: string[]; since: IsoTime }
  | { kind: "breaks"; count: number; since: IsoTime }
  | { kind: "drawdown" }
  | { kind: "daily_loss"; until: IsoTime }
  | { kind: "feed"; code: Feed["problems"][number]["code"]; symbols: string[]; since: IsoTime }
  | { kind: "halt"; level: HaltLevel; by: string; since: IsoTime }
  | { kind: "silence"; since: IsoTime; usualGapSeconds: number };

export type AttentionItem = Concern & { account: string; evidence: EvidenceLevel };

export interface Attention {
  /** The most urgent first. */
  items: AttentionItem[];
  /** Whether less urgent ones were left out. */
  more: boolean;
}

const MAX_ITEMS = 50;
const URGENCY: Concern["kind"][] = [
  "unknown_order",
  "holds",
  "difference",
  "breaks",
  "drawdown",
  "daily_loss",
  "feed",
  "halt",
  "silence",
];

/** Picks the accounts worth parsing, in the order of URGENCY. Takes the time twice. */
const RANK = `CASE
  WHEN EXISTS (SELECT 1 FROM json_each(state, '$.orders') WHERE value ->> 'status' = 'unknown') THEN 1
  WHEN EXISTS (SELECT 1 FROM json_each(state, '$.holds') WHERE value ->> 'expiresAt' > ?) THEN 2
  WHEN state ->> '$.agreement.status' = 'mismatch' THEN 3
  WHEN state ->> '$.drawdownLatched' AND state ->> '$.mandate.rules.maxDrawdown' IS NOT NULL THEN 4
  WHEN state ->> '$.dailyLossUntil' > ? AND state ->> '$.mandate.rules.maxDailyLoss' IS NOT NULL THEN 5
  WHEN json_array_length(state, '$.feed.problems') > 0 THEN 6
  WHEN state ->> '$.halt' IS NOT NULL THEN 7 END`;

const earliest = (times: IsoTime[]): IsoTime => iso(Math.min(...times.map(msOf)));

function* concernsOf(state: AccountState, now: IsoTime): Generator<Concern> {
  const { agreement, halt, feed, dailyLossUntil } = state;
  for (const { status, decisionId, payload } of ordersOf(state)) {
    if (status === "unknown") yield { kind: "unknown_order", decisionId, symbol: payload.symbol };
  }
  const expiries = Object.values(state.holds).flatMap(({ expiresAt }) => (expiresAt > now ? [expiresAt] : []));
  if (expiries.length > 0) yield { kind: "holds", count: expiries.length, firstExpiresAt: earliest(expiries) };
  if (agreement.status === "mismatch")
    yield { kind: "difference", symbols: Object.keys(agreement.excess), since: agreement.since };
  const latches = latchesOf(state, now);
  if (latches.drawdown) yield { kind: "drawdown" };
  if (latches.dailyLoss && dailyLossUntil) yield { kind: "daily_loss", until: dailyLossUntil };
  for (const code of new Set(feed.problems.map((problem) => problem.code))) {
    const problems = feed.problems.filter((problem) => problem.code === code);
    const symbols = problems.flatMap(({ symbol }) => symbol ?? []);
    yield { kind: "feed", code, symbols, since: earliest(problems.map(({ since }) => since)) };
  }
  if (halt) yield { kind: "halt", level: halt.level, by: halt.by, since: halt.at };
}

async function findInStates(db: Database, actor: Actor, now: IsoTime): Promise<AttentionItem[]> {
  const reach = withinReach(actor, "accounts.id");
  const rows = await db.all<{ state: string }>(
    `SELECT state, ${RANK} AS urgency FROM accounts
     WHERE ${reach.sql} AND evidence <> 'replay' AND urgency IS NOT NULL ORDER BY urgency, id LIMIT ?`,
    [now, now, ...reach.args, MAX_ITEMS + 1],
  );
  return rows.flatMap((row) => {
    const state: AccountState = JSON.parse(row.state);
    return [...concernsOf(state, now)].map((concern) => ({
      ...concern,
      account: state.config.id,
      evidence: state.config.evidence,
    }));
  });
}

function findBreaks(db: Database, actor: Actor): Promise<AttentionItem[]> {
  const reach = withinReach(actor, "account");
  return db.all<AttentionItem>(
    `SELECT 'breaks' AS kind, account, evidence, count(*) AS count, min(at) AS since
     FROM breaks JOIN accounts ON accounts.id = account
     WHERE status = 'open' AND ${reach.sql} AND evidence <> 'replay' GROUP BY account ORDER BY since LIMIT ?`,
    [...reach.args, MAX_ITEMS + 1],
  );
}

/** What needs a person now. A replayed account is history, so it needs nobody. */
export async function readAttention(
  db: Database,
  actor: Actor,
  _params: object,
  now: IsoTime = iso(Date.now()),
): Promise<Attention> {
  authorize(actor, "read");
  const silences = await findSilences(db, actor, now, MAX_ITEMS + 1);
  const items: AttentionItem[] = [
    ...(await findInStates(db, actor, now)),
    ...(await findBreaks(db, actor)),
    ...silences.map((silence) => ({ kind: "silence" as const, ...silence })),
  ];
  items.sort((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind));
  return { items: items.slice(0, MAX_ITEMS), more: items.length > MAX_ITEMS };
}
