import { and, eq, lt, sql } from "drizzle-orm";
import { build, isConflict, type Statement } from "@/db/database";
import { among } from "@/db/filters";
import { endedPeriods } from "@/db/schema";
import { COMMAND_LINE } from "@/lib/core/actor";
import { type CalendarPeriod, calendarPeriod, dayAfter, dayOf } from "@/lib/core/calendar";
import { newEvent } from "@/lib/core/events/events";
import { groupBy } from "@/lib/core/records";
import { DAY_MS, HOUR_MS, type IsoTime, msOf } from "@/lib/core/time";
import { headlineOf, type ListedSubject, listSubjects, type ReportPeriod } from "@/lib/features/reports";
import type { Gate } from "@/lib/gate/gate";
import { PERIOD_EVENTS } from "./kinds/reports";
import { readWebhooks } from "./store";

// All the reports whose day or week ends at once share one notice, and after an outage only the latest period gets one.

const PERIODS = { day: { kind: "daily_report", days: 1 }, week: { kind: "weekly_report", days: 7 } } as const;
/** As many as a notice has lines. */
const MOST_NAMED = 8;
/** Enough that a change of time zone never brings a period back. */
const PERIODS_KEPT = 2;

interface Due {
  subject: ListedSubject;
  firstDay: string;
  /** The periods between this one and the last that was dealt with. */
  skipped: number;
}

const keyOf = ({ kind, name }: ListedSubject): string => `${kind} ${name}`;

function lastEnded(period: ReportPeriod, timezone: string, now: IsoTime): CalendarPeriod {
  const present = calendarPeriod(period, dayOf(now, timezone), timezone);
  return calendarPeriod(period, dayAfter(present.firstDay, -1), timezone);
}

async function findDue(gate: Gate, subjects: readonly ListedSubject[], period: ReportPeriod): Promise<Due[]> {
  const rows = await gate.store.db.orm
    .select({ subject: endedPeriods.subject, days: sql<string>`group_concat(${endedPeriods.firstDay})` })
    .from(endedPeriods)
    .where(eq(endedPeriods.period, period))
    .groupBy(endedPeriods.subject);
  const dealtWith = new Map(rows.map(({ subject, days }) => [subject, days.split(",").sort()]));
  const zones = [...new Set(subjects.map(({ timezone }) => timezone))];
  const ended = new Map(zones.map((zone) => [zone, lastEnded(period, zone, gate.now())]));
  return subjects.flatMap((subject) => {
    const { firstDay, to } = ended.get(subject.timezone) as CalendarPeriod;
    const days = dealtWith.get(keyOf(subject)) ?? [];
    if (subject.openedAt >= to || days.includes(firstDay)) return [];
    const before = days.findLast((day) => day < firstDay);
    return { subject, firstDay, skipped: before ? (msOf(firstDay) - msOf(before)) / DAY_MS / PERIODS[period].days - 1 : 0 };
  });
}

/** They conflict if another server has dealt with any of these. */
function noteEnded(period: ReportPeriod, firstDay: string, due: readonly Due[]): Statement[] {
  const keys = due.map(({ subject }) => keyOf(subject));
  const isOld = lt(endedPeriods.firstDay, dayAfter(firstDay, -PERIODS_KEPT * PERIODS[period].days));
  return [
    build.insert(endedPeriods).select(sql`SELECT ${period}, value, ${firstDay} FROM json_each(${JSON.stringify(keys)})`),
    build.delete(endedPeriods).where(and(eq(endedPeriods.period, period), among(endedPeriods.subject, keys), isOld)),
  ];
}

async function announce(gate: Gate, period: ReportPeriod, firstDay: string, due: readonly Due[]): Promise<void> {
  const { db } = gate.store;
  const noted = noteEnded(period, firstDay, due);
  // It is noted even so, or a webhook that is added later would be told of a period that had already ended.
  if (!(await readWebhooks(db)).some(({ kinds }) => kinds.includes(PERIODS[period].kind))) return db.commit(noted);
  const request = { period, date: firstDay, nowMs: gate.clock.nowMs() };
  const headlines = await Promise.all(
    due.slice(0, MOST_NAMED).map(({ subject }) => headlineOf(db, COMMAND_LINE, subject, request)),
  );
  const first = headlines.map(({ kind, name, evidence, currency, figures }) => {
    return { kind, name, evidence, currency, result: figures?.result ?? null };
  });
  const skipped = due.reduce((most, each) => Math.max(most, each.skipped), 0);
  await gate.store.append([newEvent(PERIOD_EVENTS[period], gate.now(), { firstDay, count: due.length, first, skipped })], noted);
}

/** Logs the days and weeks that have ended, for the outbox to tell of. Simulations and replays send nothing. */
export async function announceReports(gate: Gate): Promise<void> {
  const isReal = ({ evidence }: ListedSubject): boolean => evidence.some((level) => level !== "simulation" && level !== "replay");
  const subjects = (await listSubjects(gate.store.db, COMMAND_LINE)).filter(isReal);
  for (const period of ["day", "week"] as const) {
    const byDay = [...groupBy(await findDue(gate, subjects, period), ({ firstDay }) => firstDay)];
    for (const [firstDay, due] of byDay.sort(([a], [b]) => a.localeCompare(b))) {
      await announce(gate, period, firstDay, due).catch((error: unknown) => {
        if (!isConflict(error)) throw error;
      });
    }
  }
}

/** Every zone's midnight falls on a quarter of an hour. */
const QUARTER_HOUR_MS = HOUR_MS / 4;

/** A pass that reads every account only when a day can have ended, or the pass before it failed. */
export function reportPass(gate: Gate): () => Promise<void> {
  let doneFor: number | undefined;
  return async () => {
    const quarter = Math.floor(gate.clock.nowMs() / QUARTER_HOUR_MS);
    if (quarter === doneFor) return;
    await announceReports(gate);
    doneFor = quarter;
  };
}
