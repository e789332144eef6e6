import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { groupBy } from "@/lib/core/records";
import type { ReasonCode } from "@/lib/core/rules";
import { VERDICTS, type Verdict } from "@/lib/core/verdict";
import { type CountRow, countDecisions } from "@/lib/features/decisions";
import { overlapOf, type Span } from "./span";
import type { Stay } from "./subject";

const TOP_REASONS = 5;

export interface VerdictCount {
  /** As it stands now: a held order moves to another verdict once it is answered. */
  verdict: Verdict;
  n: number;
  /** The commonest first. A decision counts under each of its codes. */
  reasons: { code: ReasonCode; n: number }[];
}

const totalOf = (rows: readonly CountRow[]): number => rows.reduce((total, { n }) => total + n, 0);

export async function verdictsOf(db: Database, actor: Actor, stays: readonly Stay[], span: Span): Promise<VerdictCount[]> {
  const parts = stays.flatMap(({ account, ...stay }) => {
    const part = overlapOf(stay, span);
    return part ? { account, part } : [];
  });
  const counted: Record<"all" | "code", CountRow[]> = { all: [], code: [] };
  for (const alike of groupBy(parts, ({ part }) => part.from + part.to).values()) {
    const narrowed = { ...actor, accounts: alike.map(({ account }) => account) };
    for (const dimension of ["all", "code"] as const)
      counted[dimension].push(...(await countDecisions(db, narrowed, { dimension, ...alike[0]?.part })));
  }
  return VERDICTS.map((verdict) => {
    const isOfVerdict = (row: CountRow): boolean => row.verdict === verdict;
    const reasons = [...groupBy(counted.code.filter(isOfVerdict), ({ value }) => value as ReasonCode)]
      .map(([code, rows]) => ({ code, n: totalOf(rows) }))
      .sort((a, b) => b.n - a.n || a.code.localeCompare(b.code));
    return { verdict, n: totalOf(counted.all.filter(isOfVerdict)), reasons: reasons.slice(0, TOP_REASONS) };
  }).filter(({ n }) => n > 0);
}
