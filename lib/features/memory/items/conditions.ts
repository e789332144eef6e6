import { and, eq, gt, isNull, lte, ne, not, notExists, or, type Placeholder, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { build } from "@/db/database";
import { among, placeholders } from "@/db/filters";
import { memoryItems } from "@/db/schema";
import type { Viewpoint } from "@/lib/core/memory/viewpoint";

// The rules of `judgeItem` again, as SQL, so that a limit counts only items that will pass. They choose which rows
// are read and decide nothing. A query that uses them is prepared, and takes `viewValues`.

export const VIEW = placeholders(
  "account",
  "venue",
  "mandateVersion",
  "portfolio",
  "symbols",
  "cutoff",
  "cutoffSeq",
  "excludesForeign",
);

export const viewValues = (view: Viewpoint): Record<keyof typeof VIEW, unknown> => ({
  ...view,
  symbols: JSON.stringify(view.symbols),
  excludesForeign: Number(view.excludesForeign),
});

const successor = alias(memoryItems, "successor");
const repeat = alias(memoryItems, "repeat");
type ItemTable = typeof memoryItems | typeof successor | typeof repeat;

const isKnown = (item: ItemTable): SQL | undefined => and(lte(item.seq, VIEW.cutoffSeq), lte(item.observedAt, VIEW.cutoff));

export const isForeignTo = (account: string | Placeholder, { writerAccounts }: { writerAccounts: SQLWrapper }): SQL =>
  sql`(${writerAccounts} IS NOT NULL AND ${account} NOT IN (SELECT value FROM json_each(${writerAccounts})))`;

export const isShutOut = (item: ItemTable): SQL => sql`(${VIEW.excludesForeign} AND ${isForeignTo(VIEW.account, item)})`;

/** The rules that can differ between items of the same text and bindings. */
export const inForce = (item: ItemTable): SQL | undefined =>
  and(
    isNull(item.basis),
    isKnown(item),
    not(isShutOut(item)),
    or(isNull(item.effectiveFrom), lte(item.effectiveFrom, VIEW.cutoff)),
    or(isNull(item.effectiveUntil), gt(item.effectiveUntil, VIEW.cutoff)),
    or(isNull(item.retiredSeq), gt(item.retiredSeq, VIEW.cutoffSeq)),
    notExists(
      build
        .select({ seq: successor.seq })
        .from(successor)
        .where(and(eq(successor.supersedesSeq, item.seq), isKnown(successor), not(isShutOut(successor)))),
    ),
  );

function notRepeatedBy(...isNewer: SQL[]): SQL {
  const mayReplace = or(ne(repeat.kind, "decision"), eq(memoryItems.kind, "decision"));
  const repeats = and(eq(repeat.sameness, memoryItems.sameness), ...isNewer, mayReplace, inForce(repeat));
  return notExists(build.select({ seq: repeat.seq }).from(repeat).where(repeats));
}

export const NOT_EXCLUDED = and(
  ...(["account", "venue", "mandateVersion"] as const).map((key) =>
    or(isNull(memoryItems[key]), eq(memoryItems[key], VIEW[key])),
  ),
  or(isNull(memoryItems.symbol), among(memoryItems.symbol, VIEW.symbols)),
  or(isNull(memoryItems.snapshotId), eq(memoryItems.portfolio, VIEW.portfolio)),
  inForce(memoryItems),
  // Two searches, because each is then a range of the index, however many repeats share one time.
  notRepeatedBy(gt(repeat.observedAt, memoryItems.observedAt)),
  notRepeatedBy(eq(repeat.observedAt, memoryItems.observedAt), gt(repeat.seq, memoryItems.seq)),
);
