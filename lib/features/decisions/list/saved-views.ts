import { z } from "zod";
import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { labelSchema } from "@/lib/core/names";

const MOST_VIEWS = 50;

export const savedViewSchema = z.strictObject({ name: z.string().trim().pipe(labelSchema), search: z.string().max(4000) });
export type SavedView = z.output<typeof savedViewSchema>;

export async function listSavedViews(db: Database, actor: Actor): Promise<SavedView[]> {
  authorize(actor, "read");
  return db.all("SELECT name, search FROM saved_views WHERE owner = ? ORDER BY name COLLATE NOCASE", [actor.name]);
}

/** Replaces the user's view of that name, if there is one. */
export async function saveView(db: Database, actor: Actor, { name, search }: SavedView): Promise<void> {
  const others = (await listSavedViews(db, actor)).filter((view) => view.name !== name);
  if (others.length >= MOST_VIEWS) throw refusal("invalid_input", `You have ${MOST_VIEWS} views, the most. Delete one first.`);
  await db.commit([
    { sql: "INSERT OR REPLACE INTO saved_views (owner, name, search) VALUES (?, ?, ?)", args: [actor.name, name, search] },
  ]);
}

export async function deleteView(db: Database, actor: Actor, name: string): Promise<void> {
  authorize(actor, "read");
  await db.commit([{ sql: "DELETE FROM saved_views WHERE owner = ? AND name = ?", args: [actor.name, name] }]);
}
