import { and, desc, eq, lt } from "drizzle-orm";
import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import { columnsOf, ifGiven } from "@/db/filters";
import { mandates } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import type { Mandate } from "@/lib/core/rules";
import { loadAccountState } from "./account-state";

const PAGE_SIZE = 20;

export async function readMandateHistory(db: Database, actor: Actor, { account, before }: { account: string; before?: number }) {
  const state = await loadAccountState(db, actor, account);
  if (!state) return null;
  const rows = await db.orm
    .select(columnsOf(mandates, "version", "at", "author", "note", "hash"))
    .from(mandates)
    .where(and(eq(mandates.account, account), ifGiven(lt, mandates.version, before)))
    .orderBy(desc(mandates.version))
    .limit(PAGE_SIZE + 1);
  const read = await Promise.all(rows.map(async ({ hash, ...row }) => ({ ...row, rules: await readContent<Mandate>(db, hash) })));
  return {
    currency: state.config.currency,
    current: { version: state.mandate.version, rules: state.mandate.rules },
    /** Newest first. `previous` is the rules of the version before, and null for the first. */
    versions: read.slice(0, PAGE_SIZE).map((row, index) => ({ ...row, previous: read[index + 1]?.rules ?? null })),
  };
}

export type MandateHistory = NonNullable<Awaited<ReturnType<typeof readMandateHistory>>>;
