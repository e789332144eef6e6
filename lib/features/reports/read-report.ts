import { and, eq, gte, isNull, lt } from "drizzle-orm";
import type { Database } from "@/db/database";
import { readings } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import { type CalendarPeriod, calendarPeriod, dayAfter, dayOf } from "@/lib/core/calendar";
import type { DecimalText } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import type { EvidenceLevel } from "@/lib/core/names";
import { distinctSorted } from "@/lib/core/records";
import { type IsoTime, iso } from "@/lib/core/time";
import type { Exposure } from "@/lib/core/world/world";
import { readCurve } from "@/lib/features/curves";
import { type Ends, endsOf } from "./ends";
import { bridgeOf, type EquityBridge } from "./equity-bridge";
import { type LimitRow, limitUseOf } from "./limit-use";
import { type Approval, approvalsOf, type BreakRow, breaksOf, unwatchedWithin } from "./oversight";
import type { ReportPeriod, SubjectName } from "./params";
import { type Listed, listed } from "./rows";
import { latestOf, overlapOf, type Span, spanSoFar } from "./span";
import { type HaltSpell, type LatchSpell, stoppagesOf } from "./stoppages";
import { type AccountLabel, hasEveryMemberSince, labelsOf, requireSubject, type Subject } from "./subject";
import { type VerdictCount, verdictsOf } from "./verdicts";
import { versionsWithin } from "./versions";

export interface ReportRequest {
  subject: SubjectName;
  period: ReportPeriod;
  date?: string;
  nowMs: number;
}

export interface PeriodReport {
  subject: SubjectName;
  currency: string;
  /** Of the accounts that it counts. Only a group can have several, and it counts its currencies one for one. */
  evidence: EvidenceLevel[];
  currencies: string[];
  period: CalendarPeriod & { length: ReportPeriod; hasEnded: boolean };
  madeAt: IsoTime;
  openedAt: IsoTime;
  /** Other time zones in which the subject's days were counted during the period. */
  formerTimezones: string[];
  /** The period goes on, and the last reading may be behind what is held now. */
  isInDoubt: boolean;
  /** Null if nothing had been read by the period's end. */
  equity: (Ends & EquityBridge) | null;
  /** For a week: each day that had begun and had a reading. */
  days: { day: string; result: DecimalText; closingEquity: DecimalText }[];
  /** The largest long plus short. `isPartial` if a reading of the period is of format 1, which has no exposure. */
  highestExposure: (Exposure & { at: IsoTime; isPartial: boolean }) | null;
  limits: LimitRow[];
  verdicts: VerdictCount[];
  halts: Listed<HaltSpell>;
  latches: Listed<LatchSpell>;
  breaks: Listed<BreakRow>;
  approvals: Listed<Approval>;
  unwatched: Listed<Span>;
  /** For a group: each stay of a member, cut to the period. */
  members: Listed<AccountLabel & Span> | null;
}

async function daysOf(
  db: Database,
  { series, timezone }: Subject,
  week: CalendarPeriod,
  span: Span,
): Promise<PeriodReport["days"]> {
  const days: PeriodReport["days"] = [];
  for (let day = week.firstDay; day <= week.lastDay; day = dayAfter(day, 1)) {
    const part = overlapOf(calendarPeriod("day", day, timezone), span);
    const ends = part && (await endsOf(db, series, part));
    if (ends) days.push({ day, result: ends.result, closingEquity: ends.closing.equity });
  }
  return days;
}

async function highestExposureOf(
  db: Database,
  actor: Actor,
  subject: Subject,
  span: Span,
): Promise<PeriodReport["highestExposure"]> {
  const { kind, name, series } = subject;
  const { extremes, carried } = await readCurve(db, actor, {
    ...(kind === "group" ? { group: name } : { account: name }),
    ...span,
  });
  const { at, long, short } = extremes.highGross ?? {};
  if (!at || !long || !short) return null;
  const lacksExposure = and(
    eq(readings.series, series),
    gte(readings.at, span.from),
    lt(readings.at, span.to),
    isNull(readings.long),
  );
  return { at, long, short, isPartial: carried?.long === null || (await db.orm.$count(readings, lacksExposure)) > 0 };
}

/** A day or a week of an account or a group, by its present time zone. */
export async function readPeriodReport(db: Database, actor: Actor, request: ReportRequest): Promise<PeriodReport> {
  if (actor.role === "agent") throw refusal("forbidden", "A report names people, so an agent key cannot read it.");
  const now = iso(request.nowMs);
  const subject = await requireSubject(db, actor, request.subject, now);
  const { timezone, currency, openedAt } = subject;
  const period = calendarPeriod(request.period, request.date ?? dayOf(now, timezone), timezone);
  if (period.from > now) throw refusal("invalid_input", `date: that ${request.period} has not begun in ${timezone}.`);
  if (!hasEveryMemberSince(actor, subject.stays, period.from))
    throw refusal("forbidden", "group: it has had an account that is not one of yours since that period began.");

  const span = spanSoFar(period, request.nowMs);
  const hasEnded = period.to <= now;
  const stays = subject.stays.filter(({ from, to }) => from < span.to && to >= span.from);
  const labels = new Map(
    (
      await labelsOf(
        db,
        stays.map(({ account }) => account),
      )
    ).map((label) => [label.id, label]),
  );
  const members = stays.flatMap((stay) => {
    const [label, part] = [labels.get(stay.account), overlapOf(stay, span)];
    return label && part ? { ...label, ...part } : [];
  });
  const versions = await versionsWithin(db, subject, span);
  const ends = await endsOf(db, subject.series, span);
  const { halts, latches } = await stoppagesOf(db, actor, subject, span);
  const watchable = { from: latestOf(openedAt, span.from), to: span.to };
  const evidence = distinctSorted([...labels.values()].map((label) => label.evidence)) as EvidenceLevel[];
  return {
    subject: request.subject,
    currency,
    evidence,
    currencies: distinctSorted([...labels.values()].map((label) => label.currency)),
    period: { ...period, length: request.period, hasEnded },
    madeAt: now,
    openedAt,
    formerTimezones: distinctSorted(versions.map(({ limits }) => limits.timezone ?? timezone)).filter(
      (zone) => zone !== timezone,
    ),
    isInDoubt: !hasEnded && ends !== null && subject.isInDoubt,
    equity: ends && { ...ends, ...(await bridgeOf(db, subject, ends)) },
    days: request.period === "week" ? await daysOf(db, subject, period, span) : [],
    highestExposure: await highestExposureOf(db, actor, subject, span),
    limits: await limitUseOf(db, subject, versions, span),
    verdicts: await verdictsOf(db, actor, stays, span),
    halts: listed(halts),
    latches: listed(latches),
    breaks: await breaksOf(db, stays, span),
    approvals: await approvalsOf(db, stays, span),
    // No server ever watches a replay.
    unwatched: listed(evidence.includes("replay") ? [] : await unwatchedWithin(db, watchable, now)),
    members: subject.kind === "group" ? listed(members) : null,
  };
}
