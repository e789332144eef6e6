import { and, eq, gt, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { columnsOf, ifGiven, withinReach } from "@/db/filters";
import { accounts } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { EVIDENCE_LEVELS, type EvidenceLevel } from "@/lib/core/names";
import { iso } from "@/lib/core/time";
import { findAccountStates, stateField } from "./account-state";
import { type AccountStatus, accountStatusOf } from "./account-status";
import { AWAITS_RESUME } from "./stop-filters";

const PAGE_SIZE = 50;

export const accountFilterSchema = z.strictObject({
  q: z.string().max(64).optional(),
  evidence: z.enum(EVIDENCE_LEVELS).optional(),
  /** Only accounts that a resume would change: paused, halted, being closed or past a drawdown limit, their own or a group's. */
  stopped: z.boolean().optional(),
  after: z.string().max(64).optional(),
});
type AccountFilter = z.output<typeof accountFilterSchema>;

interface AccountPage {
  rows: AccountStatus[];
  /** Of the whole filter. */
  total: number;
  next: string | null;
}

export interface AccountRow {
  id: string;
  evidence: EvidenceLevel;
}

export async function listAccounts(db: Database, actor: Actor): Promise<AccountRow[]> {
  authorize(actor, "read");
  return db.orm
    .select(columnsOf(accounts, "id", "evidence"))
    .from(accounts)
    .where(withinReach(actor, accounts.id))
    .orderBy(accounts.id);
}

/** Whether any account is within reach. */
export async function hasAccounts(db: Database, actor: Actor): Promise<boolean> {
  authorize(actor, "read");
  return (await db.orm.select({ id: accounts.id }).from(accounts).where(withinReach(actor, accounts.id)).limit(1)).length > 0;
}

export async function pageAccounts(
  db: Database,
  actor: Actor,
  { q = "", evidence, stopped, after = "" }: AccountFilter,
): Promise<AccountPage> {
  authorize(actor, "read");
  const where = and(
    withinReach(actor, accounts.id),
    sql`instr(lower(${accounts.id}), lower(${q.trim()})) > 0`,
    ifGiven(eq, accounts.evidence, evidence),
    stopped ? AWAITS_RESUME : undefined,
  );
  const found = await findAccountStates(db, and(where, gt(accounts.id, after)), PAGE_SIZE + 1);
  const total = await db.orm.$count(accounts, where);
  const now = iso(Date.now());
  const rows = found.slice(0, PAGE_SIZE).map((state) => accountStatusOf(state, now));
  return { rows, total, next: found.length > PAGE_SIZE ? (rows.at(-1)?.id ?? null) : null };
}

/** Every account whose drawdown latch a resume of all would clear. */
export async function listDrawdownLatches(db: Database, actor: Actor): Promise<string[]> {
  authorize(actor, "read");
  const latched = and(withinReach(actor, accounts.id), stateField("drawdownLatched"));
  const rows = await db.orm.select({ id: accounts.id }).from(accounts).where(latched).orderBy(accounts.id);
  return rows.map(({ id }) => id);
}
