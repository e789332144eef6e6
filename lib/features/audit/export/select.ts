import type { Reader } from "@/db/database";
import type { ExportFilter } from "../signing/format";

const SEQS_PER_PAGE = 10_000;
const DECISIONS_PER_PAGE = 500;

const WITHIN = `(?1 IS NULL OR +events.account IN (SELECT value FROM json_each(?1)))
  AND (?2 IS NULL OR events.at >= ?2) AND (?3 IS NULL OR events.at < ?3)`;

const EVENTS = `SELECT seq FROM events WHERE ${WITHIN} AND seq > ?4 AND seq <= ?5 ORDER BY seq LIMIT ${SEQS_PER_PAGE}`;

const decisionsBy = (column: "id" | "strategy"): string => `SELECT seq, id FROM decisions JOIN events USING (seq)
  WHERE ${WITHIN} AND seq > ?4 AND seq <= ?5 AND decisions.${column} = ?6 AND (?7 IS NULL OR strategy = ?7)
  ORDER BY seq LIMIT ${DECISIONS_PER_PAGE}`;

/** A decision's own events, the snapshot that it saw with the readings behind it, and the mandates that judged it. */
const TRACES = `WITH own AS (SELECT seq, type, account, body FROM events WHERE decision_id IN (SELECT value FROM json_each(?1))),
  judged AS (SELECT account, body ->> 'snapshotId' AS snapshot, body ->> 'mandateVersion' AS version FROM own WHERE type = 'decision.judged'),
  seen AS (SELECT snapshots.seq FROM judged JOIN snapshots ON snapshots.id = judged.snapshot AND snapshots.account = judged.account)
  SELECT seq FROM own UNION SELECT seq FROM seen
  UNION SELECT reading.value FROM seen JOIN events USING (seq), json_each(events.body, '$.readings') AS reading
  UNION SELECT seq FROM judged JOIN mandates USING (account, version)`;

/** The `seq` of each event that a filter selects, in order, up to `headSeq`. */
export async function selectSeqs(db: Reader, filter: ExportFilter, headSeq: number): Promise<number[]> {
  const { accounts, from, to, strategy, decisionId } = filter;
  const within = [accounts ? JSON.stringify(accounts) : null, from ?? null, to ?? null];
  const named = decisionId ?? strategy;
  const seqs: number[] = [];
  for (let after = 0; ; ) {
    const page = await (named === undefined
      ? db.all<{ seq: number; id?: string }>(EVENTS, [...within, after, headSeq])
      : db.all<{ seq: number; id?: string }>(decisionsBy(decisionId === undefined ? "strategy" : "id"), [
          ...within,
          after,
          headSeq,
          named,
          strategy ?? null,
        ]));
    const last = page.at(-1);
    if (!last) break;
    const rows = named === undefined ? page : await db.all<{ seq: number }>(TRACES, [JSON.stringify(page.map(({ id }) => id))]);
    for (const { seq } of rows) if (seq <= headSeq) seqs.push(seq);
    after = last.seq;
  }
  return seqs.sort((a, b) => a - b).filter((seq, index) => seq !== seqs[index - 1]);
}
