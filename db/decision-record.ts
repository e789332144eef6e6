import { and, eq } from "drizzle-orm";
import type { DecimalText } from "@/lib/core/decimal";
import type { BodyOf, Judged, LogEvent, Proposed } from "@/lib/core/events/events";
import { applyPatch } from "@/lib/core/json-patch";
import type { Decision, Hold } from "@/lib/core/messages/decisions";
import { isRestoring, type Order } from "@/lib/core/order";
import { holdEnding, ORDER_ENDINGS } from "@/lib/core/policy/wording";
import type { Mandate, ReasonCode } from "@/lib/core/rules";
import type { PolicyInput } from "@/lib/core/rules/types";
import type { VenueAnswer } from "@/lib/core/venue-read";
import type { Verdict } from "@/lib/core/verdict";
import { quantitiesOf } from "@/lib/core/world/figures";
import type { World } from "@/lib/core/world/world";
import { readContent } from "./contents";
import type { Database, Reader } from "./database";
import { eventOfSnapshot, eventsOfDecision } from "./log";
import { mandates, snapshots } from "./schema";

export interface SnapshotRecord {
  account: string;
  seq: number;
  taken: BodyOf<"snapshot.taken">;
  world: World;
  mandate: Mandate;
}

export async function loadSnapshotRecord(db: Database, id: string): Promise<SnapshotRecord | null> {
  const event = await eventOfSnapshot(db, id);
  if (!event?.account) return null;
  const taken = event.body;
  const world: World = {
    mandate: await readContent(db, taken.layers.mandate),
    market: await readContent(db, taken.layers.market),
    portfolio: await readContent(db, taken.layers.portfolio),
    venue: await readContent(db, taken.layers.venue),
    stamps: taken.stamps,
  };
  return { account: event.account, seq: event.seq, taken, world, mandate: await readContent(db, world.mandate.hash) };
}

/** A decision as its events tell it. */
export interface DecisionRecord {
  account: string;
  events: LogEvent[];
  proposed: BodyOf<"decision.proposed">;
  /** The latest judging. A hold that was declined, expired or halted overrides its verdict. */
  judged: BodyOf<"decision.judged">;
  verdict: Verdict;
  codes: ReasonCode[];
  summary: string;
  hold: Hold | null;
  /** Null if none was sent. */
  order: Order | null;
  /** For a change to protective legs: the venue's answer, or `waiting` until there is one. */
  instruction: VenueAnswer | "waiting" | null;
  settled: Decision["settled"];
}

/** The inputs of a verdict, exactly as policy had them. */
export async function loadPolicyInput(db: Database, proposed: Proposed, judged: Judged): Promise<PolicyInput> {
  const snapshot =
    judged.circumstances.snapshot === "seen" && judged.snapshotId ? await loadSnapshotRecord(db, judged.snapshotId) : null;
  const now = applyPatch<World>(snapshot?.world ?? {}, judged.preSubmit);
  const seen = snapshot && { world: snapshot.world, mandate: snapshot.mandate };
  const mandate = await readContent<Mandate>(db, now.mandate.hash);
  return { ...judged.circumstances, policyVersion: judged.policyVersion, action: proposed.action, mandate, seen, now };
}

export async function preSubmitQuantities(
  db: Database,
  proposed: Proposed,
  judged: Judged,
): Promise<Record<string, DecimalText>> {
  return quantitiesOf((await loadPolicyInput(db, proposed, judged)).now);
}

/** The events that one rests on: for a verdict, its snapshot and mandate; for a snapshot, the readings that it was made of. */
export async function seqsBehind({ orm }: Reader, { type, account, body }: LogEvent): Promise<number[]> {
  if (type === "snapshot.taken") return body.readings ?? [];
  if (type !== "decision.judged" || account === null) return [];
  const snapshot = and(eq(snapshots.account, account), eq(snapshots.id, body.snapshotId ?? ""));
  const mandate = and(eq(mandates.account, account), eq(mandates.version, body.mandateVersion));
  const rows = await orm
    .select({ seq: snapshots.seq })
    .from(snapshots)
    .where(snapshot)
    .union(orm.select({ seq: mandates.seq }).from(mandates).where(mandate));
  return rows.map(({ seq }) => seq);
}

/** The first of two approvals of the latest hold. One that was given to an earlier hold of the decision does not count. */
export function firstApprovalOf({ events }: Pick<DecisionRecord, "events">): BodyOf<"hold.approved"> | null {
  const latest = events.findLast(({ type }) => type === "hold.opened" || type === "hold.approved");
  return latest?.type === "hold.approved" ? latest.body : null;
}

function summaryOf({ summary, order, instruction }: DecisionRecord): string {
  if (instruction === "waiting") return `${summary} The venue has not answered yet.`;
  if (instruction?.outcome === "refused") return `${summary} ${ORDER_ENDINGS.refused}`;
  const ending = order && ORDER_ENDINGS[order.status];
  return ending && summary.endsWith(" sent.") ? `${summary} ${ending}` : summary;
}

export async function loadDecisionRecord(db: Database, id: string): Promise<DecisionRecord | null> {
  const events = await eventsOfDecision(db, id);
  const [first, second] = events;
  if (first?.type !== "decision.proposed" || second?.type !== "decision.judged" || first.account === null) return null;

  const verdictOf = (judged: DecisionRecord["judged"]): Pick<DecisionRecord, "judged" | "verdict" | "codes" | "summary"> => ({
    judged,
    verdict: judged.verdict,
    codes: judged.codes,
    summary: judged.summary,
  });
  const empty = { hold: null, order: null, instruction: null, settled: null };
  const record: DecisionRecord = { account: first.account, events, proposed: first.body, ...verdictOf(second.body), ...empty };

  for (const { type, body } of events) {
    if (type === "decision.judged") {
      Object.assign(record, verdictOf(body));
    } else if (type === "hold.opened") {
      const { qty, fingerprint, expiresAt, approvalsNeeded = 1 } = body;
      record.hold = { qty, fingerprint, expiresAt, status: "waiting", approvals: 0, approvalsNeeded };
    } else if (type === "hold.approved") {
      record.hold &&= { ...record.hold, approvals: 1, approvalsNeeded: 2 };
    } else if (type === "hold.ended") {
      // Only an approval ends a hold without codes, and only when it is the last one needed.
      const approvals = body.person ? 2 : 1;
      record.hold &&= { ...record.hold, status: body.status, ...(!body.codes && { approvals, approvalsNeeded: approvals }) };
      if (body.codes)
        Object.assign(record, { verdict: "rejected", codes: body.codes, summary: `${record.summary} ${holdEnding(body.codes)}` });
    } else if (type === "order.moved" || (type === "order.placed" && body.sent)) {
      // A retry or a late fill reopens a decision that had settled.
      record.order = body.order;
      record.settled = null;
    } else if (type === "instruction.given" && !isRestoring(body.instruction)) {
      // A stop that the gate puts back says nothing of how the decision's own order or instruction went.
      record.instruction = "waiting";
    } else if (type === "instruction.answered" && !body.restoring) {
      record.instruction = body.answer;
    } else if (type === "decision.settled") {
      record.settled = {
        cash: body.cash,
        ...body.margin,
        positions: applyPatch(await preSubmitQuantities(db, record.proposed, record.judged), body.positions),
      };
    }
  }
  return { ...record, summary: summaryOf(record) };
}
