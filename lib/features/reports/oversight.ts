import { min } from "drizzle-orm";
import { unwatchedBetween } from "@/db/background";
import type { Reader } from "@/db/database";
import { among, columnsOf } from "@/db/filters";
import { findEvents } from "@/db/log";
import { breaks, type DecisionRow, decisions, watches } from "@/db/schema";
import { nameApprover } from "@/lib/core/actor";
import type { TYPES_BY_KIND } from "@/lib/core/messages/activity";
import { type IsoTime, secondsBetween } from "@/lib/core/time";
import { isWithin, type Listed, listed, rowsDuring } from "./rows";
import { NO_END, overlapOf, type Span } from "./span";
import type { Stay } from "./subject";

// What people were asked to look at in a period, and when nothing was looking.

export type BreakRow = typeof breaks.$inferSelect;

/** Those recorded in the period, each as it stands now. */
export async function breaksOf(db: Reader, stays: readonly Stay[], span: Span): Promise<Listed<BreakRow>> {
  const recorded = (await rowsDuring(db, stays, ["break"], isWithin(span))).filter(({ type }) => type === "break_recorded");
  const { items, total } = listed(recorded.map(({ seq }) => seq));
  return { items: await db.orm.select().from(breaks).where(among(breaks.seq, items)).orderBy(breaks.seq), total };
}

type HeldDecision = Pick<DecisionRow, "id" | "account" | "side" | "qty" | "symbol" | "verdict">;

export interface Approval {
  at: IsoTime;
  decision: HeldDecision;
  /** `first_approval` is a hold that still waited for its second person as the period ended. */
  outcome: (typeof TYPES_BY_KIND.approval)[number];
  /** Whoever gave the first of two approvals, even before the period. */
  first: { by: string; note: string | null } | null;
  by: string | null;
  note: string | null;
}

/** One for each hold that was answered or ended in the period. */
export async function approvalsOf(db: Reader, stays: readonly Stay[], span: Span): Promise<Listed<Approval>> {
  const rows = await rowsDuring(db, stays, ["approval"], isWithin(span));
  const lastSeqs = new Map(rows.map(({ decisionId, seq }) => [decisionId, seq]));
  const { items, total } = listed(
    rows.filter(({ type, decisionId, seq }) => type !== "first_approval" || lastSeqs.get(decisionId) === seq),
  );
  const decisionIds = items.flatMap(({ decisionId }) => decisionId ?? []);
  const firsts = await findEvents(db, { decisionIds, types: ["hold.approved"] });
  const held = await db.orm
    .select(columnsOf(decisions, "id", "account", "side", "qty", "symbol", "verdict"))
    .from(decisions)
    .where(among(decisions.id, decisionIds));
  const approvals = items.flatMap(({ seq, at, type, decisionId, author, note }): Approval[] => {
    const decision = held.find(({ id }) => id === decisionId);
    const body = firsts.findLast((event) => event.body.decisionId === decisionId && event.seq < seq)?.body;
    const first = body ? { by: nameApprover(body), note: body.note ?? null } : null;
    return decision ? [{ at, decision, outcome: type as Approval["outcome"], first, by: author, note }] : [];
  });
  return { items: approvals, total };
}

/** A server takes a moment to make its first pass. */
const FIRST_PASS_WITHIN_SECONDS = 60;

/** The parts of the span in which no server made a pass, those before the first pass of all among them. */
export async function unwatchedWithin(db: Reader, span: Span, now: IsoTime): Promise<Span[]> {
  if (span.from >= span.to) return [];
  const first =
    (
      await db.orm
        .select({ at: min(watches.firstPassAt) })
        .from(watches)
        .get()
    )?.at ?? NO_END;
  const early = overlapOf({ from: "", to: first }, span);
  const gaps = await unwatchedBetween(db, span.from, span.to, now);
  return [
    ...(early && secondsBetween(early.from, early.to) > FIRST_PASS_WITHIN_SECONDS ? [early] : []),
    ...gaps.flatMap(({ from, to }) => overlapOf({ from, to: to ?? NO_END }, span) ?? []),
  ].sort((a, b) => a.from.localeCompare(b.from));
}
