import type { SqlValue } from "@/db/database";
import type { Viewpoint } from "@/lib/core/memory/viewpoint";

// The rules of `judgeItem` again, as SQL, so that a limit counts only items that will pass. They choose which rows
// are read and decide nothing. A query that uses them starts with `WITH_VIEW`, and joins `v`.

export const WITH_VIEW = `WITH v (account, venue, mandate_version, portfolio, symbols, cutoff, cutoff_seq)
  AS (VALUES (?, ?, ?, ?, ?, ?, ?))`;

export function viewArgs({ account, venue, mandateVersion, portfolio, symbols, cutoff, cutoffSeq }: Viewpoint): SqlValue[] {
  return [account, venue, mandateVersion, portfolio, JSON.stringify(symbols), cutoff, cutoffSeq];
}

/** The rules that can differ between items of the same text and bindings. */
export const inForce = (m: string): string => `${m}.basis IS NULL
  AND ${m}.seq <= v.cutoff_seq AND ${m}.observed_at <= v.cutoff
  AND (${m}.effective_from IS NULL OR ${m}.effective_from <= v.cutoff)
  AND (${m}.effective_until IS NULL OR ${m}.effective_until > v.cutoff)
  AND (${m}.retired_seq IS NULL OR ${m}.retired_seq > v.cutoff_seq)
  AND NOT EXISTS (SELECT 1 FROM memory_items s
                  WHERE s.supersedes_seq = ${m}.seq AND s.seq <= v.cutoff_seq AND s.observed_at <= v.cutoff)`;

const BINDINGS_HOLD = `(m.account IS NULL OR m.account = v.account)
  AND (m.venue IS NULL OR m.venue = v.venue)
  AND (m.symbol IS NULL OR m.symbol IN (SELECT value FROM json_each(v.symbols)))
  AND (m.mandate_version IS NULL OR m.mandate_version = v.mandate_version)
  AND (m.snapshot_id IS NULL OR m.portfolio IS NOT NULL AND m.portfolio IS v.portfolio)`;

// Two searches, because each is then a range of the index, however many repeats share one time.
const repeatedBy = (newer: string): string => `EXISTS (SELECT 1 FROM memory_items n
  WHERE n.sameness = m.sameness AND ${newer} AND (n.kind <> 'decision' OR m.kind = 'decision') AND ${inForce("n")})`;

export const NOT_EXCLUDED = `${BINDINGS_HOLD} AND ${inForce("m")}
  AND NOT ${repeatedBy("n.observed_at > m.observed_at")}
  AND NOT ${repeatedBy("n.observed_at = m.observed_at AND n.seq > m.seq")}`;
