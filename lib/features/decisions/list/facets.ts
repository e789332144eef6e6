import { z } from "zod";
import type { Database } from "@/db/database";
import { TIMED_DIMENSIONS } from "@/db/views/rollups";
import type { Actor } from "@/lib/core/actor";
import { type CountRow, countDecisions, type Dimension } from "../counts/counts";
import { findDecisions } from "./find-decisions";
import { type DecisionSelection, selectionSchema } from "./list-decisions";

const MAX_CHOICES = 30;
const MAX_COUNTED = 1000;

export const facetParamsSchema = z.strictObject({
  facet: z.enum(["account", "agent", "model", "mandateVersion", "strategy", "symbol", "verdict", "code", "flag", "evidence"]),
  filter: selectionSchema,
  /** Only the choices whose name holds this. */
  find: z.string().max(128).optional(),
});
type FacetParams = z.output<typeof facetParamsSchema>;
export type Facet = FacetParams["facet"];

interface Choice {
  value: string;
  /** What the list would hold with this choice. */
  n: number;
  /** There are more than `n`. */
  capped: boolean;
}

const plain = (name: string): string => name.toLowerCase().replaceAll("_", " ");
const mostFirst = (a: Choice, b: Choice): number => b.n - a.n || a.value.localeCompare(b.value);

function choicesOf(rows: readonly CountRow[], facet: Facet): Choice[] {
  const column = facet === "verdict" || facet === "evidence" ? facet : "value";
  const totals = new Map<string, number>();
  for (const row of rows) totals.set(row[column], (totals.get(row[column]) ?? 0) + row.n);
  return [...totals].map(([value, n]) => ({ value, n, capped: false })).sort(mostFirst);
}

function isRolledUp(
  { account: _account, verdict: _verdict, evidence: _evidence, from, to, ...rest }: DecisionSelection,
  dimension: Dimension,
): boolean {
  return !Object.values(rest).some(Boolean) && (!(from || to) || TIMED_DIMENSIONS.includes(dimension));
}

/** The commonest choices of one filter, each counted under all the other filters. */
export async function listChoices(
  db: Database,
  actor: Actor,
  { facet, filter, find = "" }: FacetParams,
): Promise<{ choices: Choice[]; more: boolean }> {
  const others: DecisionSelection = { ...filter, [facet]: undefined };
  const { account, verdict, evidence, from, to } = others;
  const dimension = facet === "verdict" || facet === "evidence" ? "all" : facet;
  const exact = isRolledUp(others, dimension);
  const rows = await countDecisions(db, actor, { dimension, account, verdict, evidence, ...(exact && { from, to }) });
  const named = choicesOf(rows, facet).filter(({ value }) => plain(value).includes(plain(find.trim())));
  const shown = named.slice(0, MAX_CHOICES);
  const more = named.length > shown.length;
  if (exact) return { choices: shown, more };

  const choices: Choice[] = [];
  for (const { value } of shown) {
    const { length } = await findDecisions(
      db,
      actor,
      { ...others, [facet]: facet === "mandateVersion" ? Number(value) : value },
      MAX_COUNTED + 1,
    );
    if (length > 0) choices.push({ value, n: Math.min(length, MAX_COUNTED), capped: length > MAX_COUNTED });
  }
  return { choices: choices.sort(mostFirst), more };
}
