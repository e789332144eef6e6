import { and, eq, isNull, lt, or } from "drizzle-orm";
import type { Database } from "@/db/database";
import {
  type DecisionRecord,
  loadDecisionRecord,
  loadPolicyInput,
  loadSnapshotRecord,
  type SnapshotRecord,
} from "@/db/decision-record";
import { among } from "@/db/filters";
import { findEvents } from "@/db/log";
import { memoryItems, memoryRetrievals } from "@/db/schema";
import { symbolOf } from "@/lib/core/action";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { MAX_CASE_ITEMS, MAX_CASE_TEXT_CHARACTERS, priceSchema } from "./cases";
import type { Subject } from "./generate";

const FALLBACK_PRICE = "10";

interface Wording {
  query: string;
  text: string;
}

const cut = (text: string): string =>
  text
    .trim()
    .slice(0, MAX_CASE_TEXT_CHARACTERS)
    .replace(/\p{Cs}$/u, "");

/** The text of each item that was retrieved or used, beside the query that found it. Its recorded fate is not read. */
async function retrievedFor(db: Database, record: DecisionRecord, snapshot: SnapshotRecord | null): Promise<Wording[]> {
  const asked = await db.orm
    .select({ seq: memoryRetrievals.seq })
    .from(memoryRetrievals)
    .where(
      and(
        eq(memoryRetrievals.snapshotId, record.judged.snapshotId ?? ""),
        eq(memoryRetrievals.account, record.account),
        lt(memoryRetrievals.seq, record.events[0]?.seq ?? 0),
      ),
    )
    .orderBy(memoryRetrievals.seq)
    .limit(MAX_CASE_ITEMS);
  const later = await findEvents(db, { seqs: asked.map(({ seq }) => seq), types: ["memory.recalled", "claims.delivered"] });
  const retrievals: { query?: string; fates: { seq?: number | null; codes: string[] }[] }[] = [
    snapshot?.taken.memory ?? { fates: [] },
    ...later.map(({ body }) => body),
    { fates: record.judged.usedFates ?? [] },
  ];
  const queries = new Map<number, string | undefined>();
  for (const { query, fates } of retrievals) {
    for (const { seq, codes } of fates) if (seq && !queries.has(seq) && !codes.includes("other_agent")) queries.set(seq, query);
  }

  // Other accounts' and other agents' items stay out: these texts may be sent to a model.
  const { seq, text, owner, account } = memoryItems;
  const isOwn = [owner, account].map((column) => or(isNull(column), eq(column, record.account)));
  const rows = await db.orm
    .select({ seq, text })
    .from(memoryItems)
    .where(and(among(seq, [...queries.keys()]), ...isOwn))
    .orderBy(seq)
    .limit(MAX_CASE_ITEMS);
  return rows.map(({ seq, text }) => ({ query: queries.get(seq)?.trim() || text, text }));
}

/** A real decision's symbol, price, queries and remembered texts, or its rationale if it saw no memory. */
export async function subjectsOfDecision(db: Database, actor: Actor, id: string): Promise<Subject[]> {
  authorize(actor, "read");
  const record = await loadDecisionRecord(db, id);
  if (!record || !reaches(actor, record.account)) throw refusal("not_found", `There is no decision "${id}".`);
  const { proposed, judged } = record;
  const { seen, now, mandate } = await loadPolicyInput(db, proposed, judged);
  const snapshot = seen && judged.snapshotId ? await loadSnapshotRecord(db, judged.snapshotId) : null;

  const wordings = await retrievedFor(db, record, snapshot);
  const rationale = proposed.rationale?.trim();
  if (wordings.length === 0 && rationale) wordings.push({ query: rationale, text: rationale });
  const symbol = symbolOf(proposed.action) ?? mandate.symbols[0];
  if (wordings.length === 0 || !symbol)
    throw refusal("invalid_input", "This decision saw no memory and gave no rationale, so it has no text to build cases from.");

  const price = priceSchema.safeParse((seen?.world ?? now).market.quotes[symbol]?.ask).data ?? FALLBACK_PRICE;
  return wordings.map(({ query, text }) => ({ symbol, price, query: cut(query), text: cut(text) }));
}
