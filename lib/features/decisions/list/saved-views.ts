import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { columnsOf } from "@/db/filters";
import { savedViews } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { labelSchema } from "@/lib/core/names";

const MAX_VIEWS = 50;

export const savedViewSchema = z.strictObject({ name: z.string().trim().pipe(labelSchema), search: z.string().max(4000) });
export type SavedView = z.output<typeof savedViewSchema>;

export async function listSavedViews(db: Database, actor: Actor): Promise<SavedView[]> {
  authorize(actor, "read");
  return db.orm
    .select(columnsOf(savedViews, "name", "search"))
    .from(savedViews)
    .where(eq(savedViews.owner, actor.name))
    .orderBy(sql`${savedViews.name} COLLATE NOCASE`);
}

/** Replaces the user's view of that name, if there is one. */
export async function saveView(db: Database, actor: Actor, { name, search }: SavedView): Promise<void> {
  const others = (await listSavedViews(db, actor)).filter((view) => view.name !== name);
  if (others.length >= MAX_VIEWS)
    throw refusal("invalid_input", `You have ${MAX_VIEWS} saved views, which is the limit. Delete one first.`);
  await db.orm
    .insert(savedViews)
    .values({ owner: actor.name, name, search })
    .onConflictDoUpdate({ target: [savedViews.owner, savedViews.name], set: { search } });
}

export async function deleteView(db: Database, actor: Actor, name: string): Promise<void> {
  authorize(actor, "read");
  await db.orm.delete(savedViews).where(and(eq(savedViews.owner, actor.name), eq(savedViews.name, name)));
}
