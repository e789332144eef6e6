import { and, eq, gte, lt } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { findEvents } from "@/db/log";
import { orders, readings, timeline } from "@/db/schema";
import { type DecimalText, dec, rounded } from "@/lib/core/decimal";
import { sameJson } from "@/lib/core/json-patch";
import { groupBy } from "@/lib/core/records";
import { RULES } from "@/lib/core/rules";
import type { IsoTime } from "@/lib/core/time";
import type { Unit } from "@/lib/core/verdict";
import { readingsBefore } from "@/lib/features/curves";
import { findRows } from "./rows";
import { earliestOf, latestOf, type Span } from "./span";
import { holdsSeq, type Subject } from "./subject";
import { type Figures, limitsTrackedIn, type TrackedLimit, type Use } from "./tracked-limits";
import type { Version } from "./versions";

/** One limit, for as long in the period as it stood unchanged. */
export interface LimitRow extends Span {
  id: string;
  label: string;
  unit: Unit;
  /** At every stored reading, or at each entry that was sent, with that entry counted in. */
  measuredAt: "readings" | "entries";
  /** The one that `highest` was held against, where it varied. */
  limit: DecimalText | null;
  /** Where the largest share was in use. `percent` is null for a limit of 0. Null if nothing measured it. */
  highest: { used: DecimalText; percent: DecimalText | null; at: IsoTime } | null;
  /** Readings that cannot tell, or entries that were cut to fit a limit, whose checks are of the size that was asked for. */
  unmeasured: number;
}

interface Tally extends Span {
  tracked: TrackedLimit;
  fromSeq: number;
  toSeq: number;
  highest: (Use & { at: IsoTime }) | null;
  unmeasured: number;
}

const EVENTS_PER_READ = 2000;
const PLACES = 8;

function talliesOf(versions: readonly Version[], { isOnMargin }: Subject, span: Span): Tally[] {
  const tallies: Tally[] = [];
  let standing: Tally[] = [];
  for (const [index, version] of versions.entries()) {
    const end = { to: earliestOf(version.to, span.to), toSeq: versions[index + 1]?.seq ?? Number.MAX_SAFE_INTEGER };
    const start = { from: latestOf(version.from, span.from), fromSeq: index === 0 ? 0 : version.seq };
    standing = limitsTrackedIn(version.limits, isOnMargin).map((tracked) => {
      const same = standing.find((each) => each.tracked.id === tracked.id && sameJson(each.tracked.setting, tracked.setting));
      if (same) return Object.assign(same, end);
      const tally = { tracked, ...start, ...end, highest: null, unmeasured: 0 };
      tallies.push(tally);
      return tally;
    });
  }
  return tallies;
}

function count(tally: Tally, use: Use | null, at: IsoTime): void {
  const { highest } = tally;
  if (!use) tally.unmeasured += 1;
  else if (
    !highest ||
    (use.limit.eq(highest.limit) ? use.used.gt(highest.used) : use.used.times(highest.limit).gt(highest.used.times(use.limit)))
  )
    tally.highest = { ...use, at };
}

/** A reading; or, with no figures, a time from which the last one is held against another limit or baseline. */
interface Moment {
  seq: number;
  at: IsoTime;
  figures?: Figures;
  resetsPeak?: true;
}

async function* readingsAmong(db: Reader, seqs: readonly number[]): AsyncGenerator<Moment> {
  const types = ["equity.read", "group.set", "group.read", "group.resumed"] as const;
  for (let start = 0; start < seqs.length; start += EVENTS_PER_READ) {
    for (const { seq, body } of await findEvents(db, { seqs: seqs.slice(start, start + EVENTS_PER_READ), types }))
      yield { seq, at: body.time, figures: "risk" in body ? body : body.book };
  }
}

/** A group's versions and resumes store a reading of their own, and an account's do not. */
async function changesBetweenReadings(
  db: Reader,
  { kind, name }: Subject,
  versions: readonly Version[],
  to: IsoTime,
): Promise<Moment[]> {
  if (kind === "group") return [];
  const resumes = await findRows(db, kind, [name], ["resume"], lt(timeline.at, to));
  const resets = resumes.flatMap(({ seq, at, facts }): Moment[] =>
    "resetsPeak" in facts && facts.resetsPeak ? [{ seq, at, resetsPeak: true }] : [],
  );
  return [...versions.map(({ seq, from }) => ({ seq, at: from })), ...resets].sort((a, b) => a.seq - b.seq);
}

async function measureReadings(
  db: Reader,
  subject: Subject,
  versions: readonly Version[],
  span: Span,
  tallies: Tally[],
): Promise<void> {
  if (tallies.length === 0) return;
  const within = await db.orm
    .select({ seq: readings.seq })
    .from(readings)
    .where(and(eq(readings.series, subject.series), gte(readings.at, span.from), lt(readings.at, span.to)));
  const carried = await readingsBefore(db, [subject.series], [span.from]);
  const seqs = [...carried, ...within].map(({ seq }) => seq).sort((a, b) => a - b);
  const changes = await changesBetweenReadings(db, subject, versions, span.to);

  let figures: Figures | undefined;
  let hasBegun = false;
  function measure(seq: number, at: IsoTime): void {
    for (const tally of tallies)
      if (figures && holdsSeq(tally, seq)) count(tally, tally.tracked.measure?.(figures, at) ?? null, at);
  }
  function begin(): void {
    // What was carried in is held against the limits that stood as the period began.
    if (!hasBegun && (versions[0]?.from ?? "") < span.from) measure(0, span.from);
    hasBegun = true;
  }
  function take(moment: Moment): void {
    if (moment.at >= span.from) begin();
    figures = moment.figures ?? figures;
    if (figures && moment.resetsPeak) figures = { ...figures, risk: { ...figures.risk, peakEquity: figures.risk.equity } };
    if (moment.at >= span.from) measure(moment.seq, moment.at);
  }
  for await (const reading of readingsAmong(db, seqs)) {
    while (changes[0] && changes[0].seq < reading.seq) take(changes.shift() as Moment);
    take(reading);
  }
  changes.forEach(take);
  begin();
}

const isFigure = (value: string): boolean => /^-?\d+(\.\d+)?$/.test(value);

async function measureEntries(db: Reader, account: string, { from, to }: Span, tallies: Tally[]): Promise<void> {
  if (tallies.length === 0) return;
  const sent = await db.orm
    .select({ id: orders.decisionId })
    .from(orders)
    .where(and(eq(orders.account, account), gte(orders.sentAt, from), lt(orders.sentAt, to), eq(orders.role, "entry")));
  for (let start = 0; start < sent.length; start += EVENTS_PER_READ) {
    const decisionIds = sent.slice(start, start + EVENTS_PER_READ).map(({ id }) => id);
    const judged = await findEvents(db, { decisionIds, types: ["decision.judged"] });
    // An order that was held, or tried again, went out on the last verdict that planned it.
    const byDecision = new Map(judged.filter(({ body }) => body.plan).map((event) => [event.body.decisionId, event]));
    for (const { seq, body } of byDecision.values()) {
      const wasCut = body.plan?.askedQty !== body.plan?.terms.qty;
      for (const { code, actual, limit } of body.checks) {
        const tally = tallies.find((each) => each.tracked.id === code && holdsSeq(each, seq));
        const isKnown = isFigure(actual) && isFigure(limit) && !(wasCut && !RULES[code].entry);
        if (tally) count(tally, isKnown ? { used: dec(actual), limit: dec(limit) } : null, body.time);
      }
    }
  }
}

function rowOf({ tracked, from, to, highest, unmeasured }: Tally): LimitRow {
  const { id, label, unit, limit, measure } = tracked;
  return {
    ...{ id, label, unit, from, to, unmeasured },
    measuredAt: measure ? "readings" : "entries",
    limit: highest ? rounded(highest.limit, PLACES) : limit,
    highest: highest && {
      used: rounded(highest.used, PLACES),
      percent: highest.limit.gt(0) ? rounded(highest.used.div(highest.limit).times(100), 1) : null,
      at: highest.at,
    },
  };
}

/** The highest use of each limit, against what that limit was at the time. */
export async function limitUseOf(db: Reader, subject: Subject, versions: readonly Version[], span: Span): Promise<LimitRow[]> {
  const tallies = talliesOf(versions, subject, span);
  const [read, checked] = [true, false].map((isRead) => tallies.filter(({ tracked }) => "measure" in tracked === isRead));
  await measureReadings(db, subject, versions, span, read ?? []);
  await measureEntries(db, subject.name, span, checked ?? []);
  // A limit that was replaced in the instant that it was set may have bound nothing.
  const bound = tallies.filter(({ from, to, highest }) => from < to || highest?.used.gt(0));
  return [...groupBy(bound, ({ tracked }) => tracked.id).values()].flat().map(rowOf);
}
