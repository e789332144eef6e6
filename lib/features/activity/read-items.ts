import type { Reader } from "@/db/database";
import { among } from "@/db/filters";
import { breaks, type DecisionRow, decisions, type TimelineRow, timeline } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import { groupSettingsOf } from "./group-settings";
import { type ActivityItem, BLANK } from "./item";
import { labelsOf } from "./scope";
import { type Setting, summaryOf } from "./wording";

/** As in a snapshot or a decision, an agent is told what people did, and not who they are or what they wrote. */
export const seesPeople = ({ role }: Actor): boolean => role !== "agent";

export const readRows = (db: Reader, seqs: readonly number[]): Promise<TimelineRow[]> =>
  db.orm.select().from(timeline).where(among(timeline.seq, seqs)) as Promise<TimelineRow[]>;

function decisionItem(row: DecisionRow): ActivityItem {
  const { seq, id, at, kind, account, evidence, agent, symbol, side, qty, verdict, summary } = row;
  const told = { at, account, evidence, symbol, side, qty, verdict, summary };
  return {
    ...BLANK,
    ...told,
    id: String(seq),
    kind: "decision",
    type: kind,
    author: agent,
    decisionId: id,
    path: `/decisions/${id}`,
  };
}

function pathOf({ kind, account, group, decisionId }: TimelineRow): string {
  if (group !== null) return `/fund/${group}`;
  if (kind === "break") return `/reconciliation?account=${account}&all=true`;
  if (decisionId !== null) return `/decisions/${decisionId}`;
  return kind === "mandate" ? `/accounts/${account}/mandate` : `/accounts/${account}`;
}

function figuresOf({ type, facts }: TimelineRow, currency: string): Partial<ActivityItem> {
  if ("price" in facts) return { side: facts.side, qty: facts.qty, price: facts.price, net: facts.trade?.net ?? null, currency };
  // A rebooking moves no cash.
  return "amount" in facts && type !== "cash_rebooked" ? { amount: facts.amount, currency } : {};
}

/** The items of these events, as the actor may see them, by `seq`. The caller has kept them to the actor's reach. */
export async function readItems(db: Reader, actor: Actor, seqs: readonly number[]): Promise<Map<number, ActivityItem>> {
  const decided = await db.orm.select().from(decisions).where(among(decisions.seq, seqs));
  const rows = await readRows(db, seqs);
  const heldIds = rows.flatMap(({ kind, decisionId }) => (kind === "approval" ? [decisionId] : []));
  const held = await db.orm.select().from(decisions).where(among(decisions.id, heldIds));
  const breakSeqs = rows.flatMap(({ facts }) => ("breakSeq" in facts ? facts.breakSeq : []));
  const acknowledged = await db.orm.select().from(breaks).where(among(breaks.seq, breakSeqs));
  const labelOf = await labelsOf(
    db,
    rows.map(({ account }) => account),
  );
  const ofGroups = await groupSettingsOf(db, actor, rows);

  function itemOf(row: TimelineRow): ActivityItem {
    const { seq, at, kind, type, account, group, decisionId, facts } = row;
    const label = account === null ? null : labelOf(account);
    const setting: Setting = ofGroups.get(seq) ?? {
      currency: label?.currency ?? "",
      decision: held.find(({ id }) => id === decisionId),
      ofBreak: acknowledged.find((each) => "breakSeq" in facts && each.seq === facts.breakSeq),
    };
    return {
      ...BLANK,
      ...{ id: String(seq), at, kind, type, account, group, decisionId, evidence: label?.evidence ?? null },
      ...figuresOf(row, setting.currency),
      symbol: row.symbol ?? setting.decision?.symbol ?? (setting.ofBreak?.symbol || null),
      summary: summaryOf(row, setting),
      author: seesPeople(actor) ? row.author : null,
      note: seesPeople(actor) && setting.group?.isWhole !== false ? row.note : null,
      path: pathOf(row),
    };
  }
  return new Map([
    ...decided.map((row) => [row.seq, decisionItem(row)] as const),
    ...rows.map((row) => [row.seq, itemOf(row)] as const),
  ]);
}
