import { and, gte, lt, ne, or, sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { findEvents } from "@/db/log";
import { type TimelineRow, timeline } from "@/db/schema";
import { type Actor, reaches } from "@/lib/core/actor";
import type { DecimalText } from "@/lib/core/decimal";
import { groupBy } from "@/lib/core/records";
import { type LossCode, limitsLoss } from "@/lib/core/rules/loss-limits";
import { type IsoTime, msOf, plusDays } from "@/lib/core/time";
import type { HaltLevel } from "@/lib/core/world/world";
import type { SubjectName } from "./params";
import { findRows } from "./rows";
import { latestOf, NO_END, type Span } from "./span";
import { findStays, holdsSeq, type Stay, type Subject } from "./subject";
import { versionsWithin } from "./versions";

// The halts and latches that bound the subject in a period, however long before it they began.

interface Ending {
  at: IsoTime;
  how: "resumed" | "changed" | "next_day" | "reopened" | "limit_removed" | "left_group";
  by?: string | null;
  note?: string | null;
}

export interface Stoppage {
  /** Whose it is: the subject's, one of its groups', or one of its members'. */
  owner: SubjectName;
  beganAt: IsoTime;
  /** Null if it still stood as the period ended. */
  ending: Ending | null;
  /** For how long in the period it bound the subject. */
  lengthMs: number;
}

export type HaltSpell = Stoppage & { level: HaltLevel; by: string | null; note: string | null };
/** The figures are null where they are a group's that the report may not show. */
export type LatchSpell = Stoppage & { code: LossCode; loss: DecimalText | null; limit: DecimalText | null };

/** A row that began a halt or a latch, and what ended it. */
interface Spell {
  row: TimelineRow;
  ending: (Ending & { seq?: number }) | null;
}

/** Longer than any day, so that an older latch on the day's loss has ended. */
const LONGEST_DAILY_LATCH_DAYS = 3;

const endedBy = ({ seq, at, author, note }: TimelineRow, how: Ending["how"]): Spell["ending"] => ({
  seq,
  at,
  how,
  by: author,
  note,
});

function haltSpells(rows: readonly TimelineRow[]): Spell[] {
  const changes = rows.filter(({ type }) => type === "halted" || type === "resumed");
  return changes.flatMap((row, index) => {
    const next = changes[index + 1];
    return row.type === "halted"
      ? { row, ending: next ? endedBy(next, next.type === "halted" ? "changed" : "resumed") : null }
      : [];
  });
}

async function latchSpells(db: Database, owner: SubjectName, rows: readonly TimelineRow[], to: IsoTime): Promise<Spell[]> {
  const spells: Spell[] = [];
  for (const [index, row] of rows.entries()) {
    if (row.type !== "latched") continue;
    const { code } = row.facts;
    const opens = (later: TimelineRow): boolean =>
      later.type === "resumed" ? code === "drawdown" : later.type === "reopened" && later.facts.code === code;
    const opening = rows.slice(index + 1).find(opens);
    const [event] = await findEvents(db, { seqs: [row.seq], types: ["limit.latched", "group.latched"] });
    const until = event?.body.until;
    const endings: NonNullable<Spell["ending"]>[] = [];
    if (opening) endings.push(endedBy(opening, opening.type === "resumed" ? "resumed" : "reopened") as Ending);
    if (until && until <= to) endings.push({ at: until, how: "next_day" });
    const [ending = null] = endings.sort((a, b) => a.at.localeCompare(b.at));

    // Removing the limit opens its latch, and putting the limit back closes it again.
    let open: Spell | null = { row, ending };
    spells.push(open);
    for (const version of await versionsWithin(db, owner, { from: row.at, to: ending?.at ?? to })) {
      if (version.seq < row.seq || limitsLoss(version.limits, code) === (open !== null)) continue;
      if (open) open.ending = { at: version.from, how: "limit_removed" };
      open = open ? null : { row: { ...row, at: version.from }, ending };
      if (open) spells.push(open);
    }
  }
  return spells;
}

/** The part of a spell that lies in the period and in a stay. */
function stoppageOf(owner: SubjectName, { row, ending }: Spell, stay: Span, span: Span): Stoppage[] {
  const left: Spell["ending"] = stay.to < span.to && stay.to < (ending?.at ?? NO_END) ? { at: stay.to, how: "left_group" } : null;
  const end = left ?? ending;
  const from = latestOf(row.at, stay.from, span.from);
  const to = end?.at ?? span.to;
  // It may have no length in the period, and still have been set or lifted in it.
  if (from > to || (from === to && row.at !== to && !end?.by)) return [];
  const { seq: _, ...told } = end ?? {};
  return [{ owner, beganAt: row.at, ending: end && (told as Ending), lengthMs: msOf(to) - msOf(from) }];
}

export async function stoppagesOf(
  db: Database,
  actor: Actor,
  subject: Subject,
  span: Span,
): Promise<{ halts: HaltSpell[]; latches: LatchSpell[] }> {
  const isGroup = subject.kind === "group";
  const always = { from: "", to: NO_END };
  const stays: (Span & { owner: SubjectName })[] = [
    ...subject.stays.map((stay) => ({ ...stay, owner: { kind: "account", name: stay.account } as const })),
    ...(isGroup ? [{ ...always, group: subject.name }] : await findStays(db, subject)).map(({ from, to, group }) => {
      return { from, to, owner: { kind: "group", name: group ?? "" } as const };
    }),
  ].filter(({ from, to }) => from < span.to && to >= span.from);

  /** A group's note or loss may be about any account that was in it then. An account's report shows neither. */
  const mayTell = ({ kind }: SubjectName, seq: number): boolean =>
    kind === "account" || (isGroup && subject.stays.every((stay: Stay) => !holdsSeq(stay, seq) || reaches(actor, stay.account)));

  const mayStand = or(
    ne(timeline.kind, "latch"),
    sql`${timeline.facts} ->> 'code' = 'drawdown'`,
    gte(timeline.at, plusDays(span.from, -LONGEST_DAILY_LATCH_DAYS)),
  );
  const [halts, latches]: [HaltSpell[], LatchSpell[]] = [[], []];
  for (const kind of ["group", "account"] as const) {
    const byName = groupBy(
      stays.filter(({ owner }) => owner.kind === kind),
      ({ owner }) => owner.name,
    );
    const found = await findRows(
      db,
      kind,
      [...byName.keys()],
      ["halt", "resume", "latch"],
      and(lt(timeline.at, span.to), mayStand),
    );
    for (const [name, rows] of groupBy(found, (row) => row[kind] ?? "")) {
      const owner = { kind, name };
      for (const spell of [...haltSpells(rows), ...(await latchSpells(db, owner, rows, span.to))]) {
        const { row, ending } = spell;
        const isTold = mayTell(owner, row.seq);
        const shown =
          ending?.seq === undefined || mayTell(owner, ending.seq) ? spell : { row, ending: { ...ending, note: null } };
        for (const stoppage of (byName.get(name) ?? []).flatMap((stay) => stoppageOf(owner, shown, stay, span))) {
          if (row.type === "halted")
            halts.push({ ...stoppage, level: row.facts.level, by: row.author, note: isTold ? row.note : null });
          if (row.type === "latched") latches.push({ ...stoppage, ...row.facts, ...(!isTold && { loss: null, limit: null }) });
        }
      }
    }
  }
  const byStart = (a: Stoppage, b: Stoppage): number => a.beganAt.localeCompare(b.beganAt);
  return { halts: halts.sort(byStart), latches: latches.sort(byStart) };
}
