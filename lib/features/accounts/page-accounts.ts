import { z } from "zod";
import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { iso } from "@/lib/core/time";
import { type Standing, standingOf } from "./account-standing";
import { withinReach } from "./account-state";

const PAGE_SIZE = 50;

export const accountFilterSchema = z.strictObject({
  q: z.string().max(64).optional(),
  evidence: z.enum(EVIDENCE_LEVELS).optional(),
  /** Only accounts that a resume would change: paused, halted or past their drawdown limit. */
  stopped: z.boolean().optional(),
  after: z.string().max(64).optional(),
});
export type AccountFilter = z.output<typeof accountFilterSchema>;

export interface AccountPage {
  rows: Standing[];
  /** Of the whole filter. */
  total: number;
  next: string | null;
}

const DRAWDOWN = "json_extract(state, '$.drawdownLatched')";

export async function pageAccounts(
  db: Database,
  actor: Actor,
  { q = "", evidence, stopped, after = "" }: AccountFilter,
): Promise<AccountPage> {
  authorize(actor, "read");
  const reach = withinReach(actor, "id");
  const where = [
    reach.sql,
    "instr(lower(id), lower(?)) > 0",
    ...(evidence ? ["evidence = ?"] : []),
    ...(stopped ? [`(json_extract(state, '$.halt') IS NOT NULL OR ${DRAWDOWN})`] : []),
  ].join(" AND ");
  const args = [...reach.args, q.trim(), ...(evidence ? [evidence] : [])];
  const found = await db.all<{ state: string }>(`SELECT state FROM accounts WHERE ${where} AND id > ? ORDER BY id LIMIT ?`, [
    ...args,
    after,
    PAGE_SIZE + 1,
  ]);
  const count = await db.get<{ total: number }>(`SELECT count(*) AS total FROM accounts WHERE ${where}`, args);
  const now = iso(Date.now());
  const rows = found.slice(0, PAGE_SIZE).map(({ state }) => standingOf(JSON.parse(state), now));
  return { rows, total: count?.total ?? 0, next: found.length > PAGE_SIZE ? (rows.at(-1)?.id ?? null) : null };
}

/** Every account whose drawdown latch a resume of all would clear. */
export async function listDrawdownLatches(db: Database, actor: Actor): Promise<string[]> {
  authorize(actor, "read");
  const reach = withinReach(actor, "id");
  const rows = await db.all<{ id: string }>(`SELECT id FROM accounts WHERE ${reach.sql} AND ${DRAWDOWN} ORDER BY id`, reach.args);
  return rows.map(({ id }) => id);
}
