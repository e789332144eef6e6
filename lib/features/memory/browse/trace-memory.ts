import { and, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import type { DecisionRecord } from "@/db/decision-record";
import { among, columnsOf } from "@/db/filters";
import { eventOfSnapshot, findEvents } from "@/db/log";
import { memoryItems, memoryRetrievals } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import type { LogEvent } from "@/lib/core/events/events";
import type { Fate, UsedFate } from "@/lib/core/memory/item";
import type { IsoTime } from "@/lib/core/time";
import { type LinkedLine, loadLines } from "./item-rows";

const MAX_RETRIEVALS = 20;

export interface TracedCandidate extends Omit<Fate, "seq"> {
  id: string;
  /** Null for an id that names nothing known, and for a claim about an account outside the reader's reach. */
  item: LinkedLine | null;
  used: boolean;
  /** What a trade or a belief was. It has no `item`. */
  outcome?: string;
}

export interface Retrieval {
  seq: number;
  via: "snapshot" | "recall" | "claims";
  at: IsoTime;
  query?: string;
  agent?: string;
  parentRequest?: string;
  candidates: TracedCandidate[];
}

/** What memory had to do with one decision, as it was recorded then. */
export interface TraceMemory {
  retrievals: Retrieval[];
  /** Whether earlier recalls or deliveries were left off. */
  isCut: boolean;
  used: TracedCandidate[];
}

type Recorded = Omit<Retrieval, "candidates"> & { fates: Fate[]; outcomes?: { id: string; summary: string }[] };

function recordedIn({ seq, type, body }: LogEvent): Recorded[] {
  const base = { seq, at: body.time };
  if (type === "snapshot.taken" && body.memory?.fates.length) {
    return [{ ...base, via: "snapshot", query: body.memory.query, fates: body.memory.fates }];
  }
  if (type === "memory.recalled")
    return [{ ...base, via: "recall", query: body.query, agent: body.agent, fates: body.fates, outcomes: body.outcomes }];
  if (type === "claims.delivered") {
    return [{ ...base, via: "claims", parentRequest: body.parentRequest, agent: body.agent, fates: body.fates }];
  }
  return [];
}

/** The snapshot's own retrieval, and those made on it or for this request before the proposal: no later one informed it. */
async function loadRecorded(
  db: Database,
  { account, proposed, judged, events }: DecisionRecord,
): Promise<[Recorded[], cut: boolean]> {
  const { snapshotId } = judged;
  const proposedSeq = events[0]?.seq ?? 0;
  const earlier = (...conditions: SQL[]) =>
    db.orm
      .select({ seq: memoryRetrievals.seq })
      .from(memoryRetrievals)
      .where(and(...conditions, lt(memoryRetrievals.seq, proposedSeq)));
  // A plus keeps SQLite off the index of that column, here and below.
  const asked = await earlier(sql`${memoryRetrievals.snapshotId} = ${snapshotId}`, eq(sql`+${memoryRetrievals.account}`, account))
    .union(earlier(eq(memoryRetrievals.account, account), eq(memoryRetrievals.parentRequest, proposed.requestId)))
    .orderBy(desc(memoryRetrievals.seq))
    .limit(MAX_RETRIEVALS + 1);
  const taken = snapshotId === null ? undefined : await eventOfSnapshot(db, snapshotId);
  const retrievals = await findEvents(db, { seqs: asked.slice(0, MAX_RETRIEVALS).map(({ seq }) => seq) });
  const recorded = [...(taken?.account === account ? [taken] : []), ...retrievals].sort((a, b) => a.seq - b.seq);
  return [recorded.flatMap(recordedIn), asked.length > MAX_RETRIEVALS];
}

/** The caller has checked that the actor may read the decision. */
export async function loadTraceMemory(db: Database, actor: Actor, record: DecisionRecord): Promise<TraceMemory> {
  const [recorded, isCut] = await loadRecorded(db, record);
  const usedFates: UsedFate[] = record.events.find((event) => event.type === "decision.judged")?.body.usedFates ?? [];
  const seqs = [...recorded.flatMap(({ fates }) => fates), ...usedFates].flatMap(({ seq }) => seq ?? []);
  const lines = await loadLines(db, actor, seqs);
  const usedSeqs = new Set(usedFates.map(({ seq }) => seq));
  const hidden = seqs.filter((seq) => !lines.has(seq));
  const claims = await db.orm
    .select(columnsOf(memoryItems, "seq", "id"))
    .from(memoryItems)
    .where(and(among(memoryItems.seq, hidden), eq(sql`+${memoryItems.owner}`, record.account)));
  // A claim handed to this account about another keeps its id and fate; another account's own item is left out.
  const handedIn = new Map(claims.map(({ seq, id }) => [seq, id]));

  function candidatesOf({ seq, standing, codes }: Fate): TracedCandidate[] {
    const id = lines.get(seq)?.id ?? handedIn.get(seq);
    return id === undefined ? [] : [{ id, standing, codes, item: lines.get(seq) ?? null, used: usedSeqs.has(seq) }];
  }
  const usedOutcomes = new Set(usedFates.filter(({ seq }) => seq === null).map(({ id }) => id));
  const summaries = new Map(recorded.flatMap(({ outcomes = [] }) => outcomes.map(({ id, summary }) => [id, summary] as const)));
  function outcomeOf(id: string, outcome = summaries.get(id) ?? "A past trade or a belief"): TracedCandidate {
    return { id, standing: "eligible", codes: [], item: null, used: usedOutcomes.has(id), outcome };
  }
  return {
    retrievals: recorded
      .map(({ fates, outcomes = [], ...retrieval }) => ({
        ...retrieval,
        candidates: [...fates.flatMap(candidatesOf), ...outcomes.map(({ id, summary }) => outcomeOf(id, summary))],
      }))
      .filter(({ via, candidates }) => via !== "snapshot" || candidates.length > 0),
    isCut,
    used: usedFates.map(({ id, seq, standing, codes }) => {
      if (seq === null && standing === "eligible") return outcomeOf(id);
      const [known] = seq === null ? [] : candidatesOf({ seq, standing, codes });
      return known ?? { id, standing, codes: [], item: null, used: true };
    }),
  };
}
