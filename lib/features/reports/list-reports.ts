import { and, eq } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { columnsOf, withinReach } from "@/db/filters";
import { findGroups, groupInReach } from "@/db/groups";
import { accounts, groupVersions, mandates } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { calendarPeriod, dayOf } from "@/lib/core/calendar";
import type { DecimalText } from "@/lib/core/decimal";
import type { EvidenceLevel } from "@/lib/core/names";
import { distinctSorted } from "@/lib/core/records";
import { type IsoTime, iso } from "@/lib/core/time";
import { stateField } from "@/lib/features/accounts";
import { endsOf } from "./ends";
import type { ReportPeriod, SubjectName } from "./params";
import { spanSoFar } from "./span";
import { findStays, hasEveryMemberSince, seriesOf } from "./subject";

const SUBJECTS_PER_PAGE = 50;

export interface ListedSubject extends SubjectName {
  timezone: string;
  currency: string;
  /** Of a group's present members. */
  evidence: EvidenceLevel[];
  openedAt: IsoTime;
}

/** The groups that have members, all of them the actor's, and then the actor's accounts. */
export async function listSubjects(db: Reader, actor: Actor): Promise<ListedSubject[]> {
  authorize(actor, "read");
  const own = await db.orm
    .select({
      name: accounts.id,
      evidence: accounts.evidence,
      timezone: stateField<string>("mandate.rules.timezone"),
      currency: stateField<string>("config.currency"),
      openedAt: mandates.at,
    })
    .from(accounts)
    .innerJoin(mandates, and(eq(mandates.account, accounts.id), eq(mandates.version, 1)))
    .where(withinReach(actor, accounts.id))
    .orderBy(accounts.id);
  const levels = new Map(own.map(({ name, evidence }) => [name, evidence]));
  const firsts = await db.orm
    .select(columnsOf(groupVersions, "group", "at"))
    .from(groupVersions)
    .where(eq(groupVersions.version, 1));
  const subjects: ListedSubject[] = [];
  for (const group of await findGroups(db)) {
    const found = await groupInReach(db, actor, group);
    if (!found?.hasEveryMember || group.size === 0) continue;
    const { name, currency, limits } = group;
    const evidence = distinctSorted(found.members.flatMap((id) => levels.get(id) ?? [])) as EvidenceLevel[];
    const openedAt = firsts.find((first) => first.group === name)?.at ?? "";
    subjects.push({ kind: "group", name, currency, timezone: limits.timezone, evidence, openedAt });
  }
  return [...subjects, ...own.map((account): ListedSubject => ({ ...account, kind: "account", evidence: [account.evidence] }))];
}

export interface Headline extends ListedSubject {
  firstDay: string;
  status: "not_begun" | "under_way" | "ended";
  /** Null if nothing had been read, or the group then had an account that the actor lacks. */
  figures: { result: DecimalText; closingEquity: DecimalText } | null;
}

interface PeriodRequest {
  period: ReportPeriod;
  date?: string;
  nowMs: number;
}

export async function headlineOf(db: Reader, actor: Actor, subject: ListedSubject, request: PeriodRequest): Promise<Headline> {
  const now = iso(request.nowMs);
  const period = calendarPeriod(request.period, request.date ?? dayOf(now, subject.timezone), subject.timezone);
  const status = now < period.from ? "not_begun" : now < period.to ? "under_way" : "ended";
  const mayRead =
    subject.kind === "account" || !actor.accounts || hasEveryMemberSince(actor, await findStays(db, subject), period.from);
  const ends = mayRead && status !== "not_begun" ? await endsOf(db, seriesOf(subject), spanSoFar(period, request.nowMs)) : null;
  const figures = ends && { result: ends.result, closingEquity: ends.closing.equity };
  return { ...subject, firstDay: period.firstDay, status, figures };
}

export interface ReportList {
  headlines: Headline[];
  page: number;
  pages: number;
}

export async function listReports(db: Reader, actor: Actor, request: PeriodRequest & { page?: number }): Promise<ReportList> {
  const subjects = await listSubjects(db, actor);
  const pages = Math.max(1, Math.ceil(subjects.length / SUBJECTS_PER_PAGE));
  const page = Math.min(request.page ?? 1, pages);
  const shown = subjects.slice((page - 1) * SUBJECTS_PER_PAGE, page * SUBJECTS_PER_PAGE);
  return { headlines: await Promise.all(shown.map((subject) => headlineOf(db, actor, subject, request))), page, pages };
}
