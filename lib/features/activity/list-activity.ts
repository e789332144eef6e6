import type { Reader } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { ACTIVITY_KINDS } from "@/lib/core/messages/activity";
import { distinctSorted } from "@/lib/core/records";
import { type IsoTime, iso } from "@/lib/core/time";
import { type ActivityFilter, DEFAULT_PAGE_SIZE } from "./filter";
import { accountRows, DECISIONS, findNewest, groupRows } from "./find-newest";
import type { ActivityItem } from "./item";
import { type Page, type Position, pageOf, spanLeft } from "./position";
import { readItems } from "./read-items";
import { accountSpansOf, groupSpansOf } from "./scope";
import { findUnwatched } from "./unwatched";

/** One timeline of an account, a group or all, newest first. Among equal times, the later in the log comes first. */
export async function listActivity(
  db: Reader,
  actor: Actor,
  filter: ActivityFilter,
  now: IsoTime = iso(Date.now()),
): Promise<Page<ActivityItem>> {
  const { from, to, limit = DEFAULT_PAGE_SIZE } = filter;
  const accounts = await accountSpansOf(db, actor, filter);
  const groups = await groupSpansOf(db, actor, filter, distinctSorted(accounts.map(({ owner }) => owner)));
  const kinds = ACTIVITY_KINDS.filter((kind) => filter.kind?.split(",").includes(kind) ?? true);
  const stored = kinds.filter((kind) => kind !== "decision" && kind !== "unwatched");
  const left = spanLeft(filter);
  const found: (Position & { item?: ActivityItem })[] = [
    ...(kinds.includes("decision") ? await findNewest(db, DECISIONS, accounts, left, limit + 1) : []),
    ...(await findNewest(db, accountRows(stored), accounts, left, limit + 1)),
    ...(await findNewest(db, groupRows(stored), groups, left, limit + 1)),
    ...(kinds.includes("unwatched") ? await findUnwatched(db, accounts, spanLeft({ from, to }), left, now) : []),
  ];
  const { items: places, nextCursor } = pageOf(found, limit);
  const items = await readItems(
    db,
    actor,
    places.map(({ key }) => key),
  );
  return { items: places.flatMap(({ key, item }) => item ?? items.get(key) ?? []), nextCursor };
}
