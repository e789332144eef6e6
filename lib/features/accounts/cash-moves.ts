import { and, desc, lt } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { ifGiven, withinReach } from "@/db/filters";
import { cashMoves } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { accountIdSchema } from "@/lib/core/names";

const PAGE_SIZE = 15;

export const cashMovesSchema = z.strictObject({ account: accountIdSchema, before: z.int().positive().optional() });

export type CashMoveRow = typeof cashMoves.$inferSelect;

/** An account's charges, transfers and unexplained changes of cash, the latest booked first. */
export async function listCashMoves(
  db: Database,
  actor: Actor,
  { account, before }: z.output<typeof cashMovesSchema>,
): Promise<{ rows: CashMoveRow[]; next: number | null }> {
  authorize(actor, "read");
  const found = await db.orm
    .select()
    .from(cashMoves)
    .where(and(withinReach(actor, cashMoves.account, account), ifGiven(lt, cashMoves.seq, before)))
    .orderBy(desc(cashMoves.seq))
    .limit(PAGE_SIZE + 1);
  return { rows: found.slice(0, PAGE_SIZE), next: found.length > PAGE_SIZE ? (found[PAGE_SIZE - 1]?.seq ?? null) : null };
}
