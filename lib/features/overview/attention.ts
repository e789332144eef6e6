import { and, asc, count, desc, eq, gt, isNotNull, lte, ne, not, type SQL, sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { withinReach } from "@/db/filters";
import { findGroups, statesOf, unreadMembersOf } from "@/db/groups";
import { accounts, breaks, decisions } from "@/db/schema";
import { ordersOf } from "@/lib/core/account/orders";
import { type Actor, authorize, can, reaches } from "@/lib/core/actor";
import { leftToClose } from "@/lib/core/closing/left-to-close";
import { describeLeft } from "@/lib/core/closing/wording";
import type { EvidenceLevel } from "@/lib/core/names";
import { LOSS_LIMIT_KEYS, type LossCode } from "@/lib/core/rules/loss-limits";
import type { AccountState, Feed } from "@/lib/core/state/account-state";
import { stopsOf } from "@/lib/core/state/stops";
import { isClosing } from "@/lib/core/state/stops-on-entries";
import { type IsoTime, iso, msOf } from "@/lib/core/time";
import type { HaltLevel } from "@/lib/core/world/world";
import { CLOSING, GROUP_DRAWDOWN_LATCHED, groupDayLatched, HALTED, stateField } from "@/lib/features/accounts";
import { type ClockWarning, readClockWarning } from "@/lib/features/clock";

type Concern =
  | { kind: "unknown_order"; decisionId: string; symbol: string }
  | { kind: "margin_call"; since: IsoTime }
  | { kind: "unsupported"; why: string }
  | { kind: "holds"; count: number; firstExpiresAt: IsoTime }
  | { kind: "difference"; symbols: string[]; since: IsoTime }
  | { kind: "breaks"; count: number; since: IsoTime }
  | { kind: "closing"; count: number; why: string }
  | { kind: "drawdown"; group?: string }
  | { kind: "daily_loss"; until: IsoTime; group?: string }
  | { kind: "feed"; code: Feed["problems"][number]["code"]; symbols: string[]; since: IsoTime }
  | { kind: "halt"; level: HaltLevel; by: string; since: IsoTime; group?: string }
  /** `since` is null if it has not been read since it joined. */
  | { kind: "unread_member"; group: string; since: IsoTime | null }
  | { kind: "silence"; since: IsoTime; usualGapSeconds: number };

export type AttentionItem = Concern & { account: string; evidence: EvidenceLevel };

export interface Attention {
  /** A jump of the clock that nobody has confirmed. It concerns every account. */
  clock: ClockWarning | null;
  /** The most urgent first. */
  items: AttentionItem[];
  /** Whether some accounts' less urgent ones were left out. */
  more: boolean;
}

const MAX_ITEMS = 50;
const RECENT_DECISIONS = 20;
const MIN_DECISIONS = 8;
/** The longest recent gaps may be nights or outages, so they do not count as usual. */
const GAPS_IGNORED = 2;
const USUAL_GAPS_MISSED = 3;
const MIN_SILENCE_SECONDS = 300;
const URGENCY: Concern["kind"][] = [
  "margin_call",
  "closing",
  "unknown_order",
  "holds",
  "difference",
  "breaks",
  "drawdown",
  "daily_loss",
  "unread_member",
  "unsupported",
  "feed",
  "halt",
  "silence",
];

function hasLimit(code: LossCode): SQL {
  const [amount, percent] = LOSS_LIMIT_KEYS[code];
  return sql`coalesce(${stateField(`mandate.rules.${amount}`)}, ${stateField(`mandate.rules.${percent}`)}) IS NOT NULL`;
}

/** Picks the accounts worth parsing, in the order of URGENCY. */
const urgencyAt = (now: IsoTime): SQL => sql`CASE
  WHEN ${stateField("marginCalledAt")} IS NOT NULL THEN 0
  WHEN ${CLOSING} AND (${stateField("ledger.positions")} <> '{}' OR NOT coalesce(${stateField("closingFacts.isConfirmed")}, 0)) THEN 1
  WHEN EXISTS (SELECT 1 FROM json_each(${stateField("orders")}) WHERE value ->> 'status' = 'unknown') THEN 1
  WHEN EXISTS (SELECT 1 FROM json_each(${stateField("holds")}) WHERE value ->> 'expiresAt' > ${now}) THEN 2
  WHEN ${stateField("agreement.status")} = 'mismatch' THEN 3
  WHEN ${stateField("drawdownLatched")} AND ${hasLimit("drawdown")} OR ${GROUP_DRAWDOWN_LATCHED} THEN 4
  WHEN ${stateField("dailyLossUntil")} > ${now} AND ${hasLimit("daily_loss")} OR ${groupDayLatched(now)} THEN 5
  WHEN EXISTS (SELECT 1 FROM json_each(${stateField("unsupported")}) WHERE key = '') THEN 6
  WHEN json_array_length(${stateField("feed.problems")}) > 0 THEN 7
  WHEN ${HALTED} OR ${CLOSING} THEN 8 END`;

const earliest = (times: IsoTime[]): IsoTime => iso(Math.min(...times.map(msOf)));

function* stopConcernsOf(state: AccountState, now: IsoTime): Generator<Concern> {
  const left = isClosing(state) ? leftToClose(state, now) : [];
  const stuck = left.find(({ retry, obstacle }) => retry ?? obstacle) ?? left[0];
  if (stuck) yield { kind: "closing", count: left.length, why: `${stuck.symbol}: ${describeLeft(stuck)}` };
  for (const { kind, group, by, at, until } of stopsOf(state, now)) {
    const whose = group === null ? {} : { group };
    if (kind === "drawdown") yield { kind, ...whose };
    else if (kind === "daily_loss") yield* until ? [{ kind, until, ...whose }] : [];
    else if (kind !== "closing_on_loss" && by && at) yield { kind: "halt", level: kind, by, since: at, ...whose };
  }
}

function* concernsOf(state: AccountState, now: IsoTime): Generator<Concern> {
  const { agreement, feed } = state;
  if (state.marginCalledAt) yield { kind: "margin_call", since: state.marginCalledAt };
  if (state.unsupported?.[""]) yield { kind: "unsupported", why: state.unsupported[""] };
  for (const { status, decisionId, payload } of ordersOf(state)) {
    if (status === "unknown") yield { kind: "unknown_order", decisionId, symbol: payload.symbol };
  }
  const expiries = Object.values(state.holds).flatMap(({ expiresAt }) => (expiresAt > now ? [expiresAt] : []));
  if (expiries.length > 0) yield { kind: "holds", count: expiries.length, firstExpiresAt: earliest(expiries) };
  if (agreement.status === "mismatch")
    yield { kind: "difference", symbols: Object.keys(agreement.excess), since: agreement.since };
  for (const code of new Set(feed.problems.map((problem) => problem.code))) {
    const problems = feed.problems.filter((problem) => problem.code === code);
    const symbols = problems.flatMap(({ symbol }) => symbol ?? []);
    yield { kind: "feed", code, symbols, since: earliest(problems.map(({ since }) => since)) };
  }
  yield* stopConcernsOf(state, now);
}

async function findInStates(db: Database, actor: Actor, now: IsoTime): Promise<AttentionItem[]> {
  const urgency = urgencyAt(now).as("urgency");
  const rows = await db.orm
    .select({ account: accounts.id, evidence: accounts.evidence, state: accounts.state, urgency })
    .from(accounts)
    .where(and(withinReach(actor, accounts.id), ne(accounts.evidence, "replay"), isNotNull(urgency)))
    .orderBy(asc(urgency), accounts.id)
    .limit(MAX_ITEMS + 1);
  return rows.flatMap(({ account, evidence, state }) =>
    [...concernsOf(state, now)].map((concern) => ({ ...concern, account, evidence })),
  );
}

async function findBreaks(db: Database, actor: Actor): Promise<AttentionItem[]> {
  const since = sql<IsoTime>`min(${breaks.at})`;
  const rows = await db.orm
    .select({ account: breaks.account, evidence: accounts.evidence, count: count(), since })
    .from(breaks)
    .innerJoin(accounts, eq(accounts.id, breaks.account))
    .where(and(sql`${breaks.status} = 'open'`, withinReach(actor, breaks.account), ne(accounts.evidence, "replay")))
    .groupBy(breaks.account)
    .orderBy(since)
    .limit(MAX_ITEMS + 1);
  return rows.map((row) => ({ kind: "breaks", ...row }));
}

/** Members that hold up the others' entries. It is for operators, who can take them out. */
async function findUnreadMembers(db: Database, actor: Actor, now: IsoTime): Promise<AttentionItem[]> {
  if (!can(actor, "operate")) return [];
  const items: AttentionItem[] = [];
  for (const { name: group } of (await findGroups(db)).filter(({ size }) => size > 1)) {
    const unread = (await unreadMembersOf(db, group, now)).filter(({ account }) => reaches(actor, account));
    const readAt = new Map(unread.slice(0, MAX_ITEMS + 1).map((member) => [member.account, member.readAt]));
    for (const { config } of await statesOf(db, [...readAt.keys()])) {
      items.push({
        kind: "unread_member",
        group,
        since: readAt.get(config.id) || null,
        account: config.id,
        evidence: config.evidence,
      });
    }
    if (items.length > MAX_ITEMS) break;
  }
  return items;
}

/** Accounts whose agent has been quiet for far longer than is usual for it. Time before the market opened does not count. */
async function findSilences(db: Database, actor: Actor, now: IsoTime): Promise<AttentionItem[]> {
  const latestTimes = (limit: number) =>
    db.orm
      .select({ at: decisions.at })
      .from(decisions)
      .where(and(eq(decisions.account, accounts.id), lte(decisions.at, now)))
      .orderBy(desc(decisions.at))
      .limit(limit);
  const since = sql<IsoTime>`${latestTimes(1)}`.as("since");
  const seconds = sql<number>`unixepoch(${now}) - unixepoch(max(${latestTimes(1)}, ${stateField("feed.marketSince")}))`.as(
    "seconds",
  );
  const recent = latestTimes(RECENT_DECISIONS).as("recent");
  const gap = sql`unixepoch(${recent.at}) - unixepoch(lag(${recent.at}) OVER (ORDER BY ${recent.at}))`.as("gap");
  const usualGap = db.orm.select({ gap }).from(recent).orderBy(desc(gap)).limit(1).offset(GAPS_IGNORED);
  const rows = await db.orm
    .select({ account: accounts.id, evidence: accounts.evidence, since, usualGapSeconds: sql<number>`${usualGap}`, seconds })
    .from(accounts)
    .where(
      and(
        withinReach(actor, accounts.id),
        eq(stateField("feed.market"), "open"),
        not(HALTED),
        isNotNull(latestTimes(1).offset(MIN_DECISIONS - 1)),
        gt(seconds, MIN_SILENCE_SECONDS),
      ),
    )
    .orderBy(desc(since));
  return rows.flatMap(({ seconds, ...row }) =>
    seconds > USUAL_GAPS_MISSED * row.usualGapSeconds ? [{ kind: "silence", ...row }] : [],
  );
}

/** Accounts take turns for the places, so that one account's many orders in doubt hide no other's holds. The order is kept. */
function fairShareOf(items: AttentionItem[]): AttentionItem[] {
  const taken = new Map<string, number>();
  const turns = items.map((item) => {
    const turn = taken.get(item.account) ?? 0;
    taken.set(item.account, turn + 1);
    return { item, turn };
  });
  const listed = new Set(
    turns
      .sort((a, b) => a.turn - b.turn)
      .slice(0, MAX_ITEMS)
      .map(({ item }) => item),
  );
  return items.filter((item) => listed.has(item));
}

/** What needs a person now. A replayed account is history, so it needs nobody. */
export async function readAttention(
  db: Database,
  actor: Actor,
  _params: object,
  now: IsoTime = iso(Date.now()),
): Promise<Attention> {
  authorize(actor, "read");
  const items = [
    ...(await findInStates(db, actor, now)),
    ...(await findBreaks(db, actor)),
    ...(await findUnreadMembers(db, actor, now)),
    ...(await findSilences(db, actor, now)),
  ];
  items.sort((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind));
  const warning = await readClockWarning(db, now);
  return { clock: warning?.jumpSeq ? warning : null, items: fairShareOf(items), more: items.length > MAX_ITEMS };
}
