import { and, eq, min, ne } from "drizzle-orm";
import { unwatchedBetween } from "@/db/background";
import type { Reader } from "@/db/database";
import { among } from "@/db/filters";
import { accounts, mandates } from "@/db/schema";
import { type IsoTime, msOf } from "@/lib/core/time";
import { formatDuration } from "@/lib/core/wording";
import { type ActivityItem, BLANK } from "./item";
import { byPosition, merged, overlapOf, type Position, type Span, startOfMoment } from "./position";
import type { OwnedSpan } from "./scope";

/** When the first of these accounts was opened. No server ever watches a replay. */
async function watchedSince(db: Reader, spans: readonly OwnedSpan[]): Promise<IsoTime | null> {
  const ids = spans.map(({ owner }) => owner);
  const first = await db.orm
    .select({ at: min(mandates.at) })
    .from(mandates)
    .innerJoin(accounts, eq(accounts.id, mandates.account))
    .where(and(among(mandates.account, ids), eq(mandates.version, 1), ne(accounts.evidence, "replay")))
    .get();
  return first?.at ?? null;
}

/** Each stands at its start, and is listed for any period that it reaches into. Its key is below every event's. */
export async function findUnwatched(
  db: Reader,
  spans: readonly OwnedSpan[],
  asked: Span,
  left: Span,
  now: IsoTime,
): Promise<(Position & { item: ActivityItem })[]> {
  const periods = await unwatchedBetween(db, asked.from.at, left.to.at, now);
  const since = periods.length > 0 ? await watchedSince(db, spans) : null;
  if (since === null) return [];
  const watched = merged(spans).flatMap((span) => overlapOf(span, { from: startOfMoment(since), to: asked.to }) ?? []);
  return periods.flatMap(({ id, from, to }) => {
    const position = { at: from, key: -id };
    const period = { from: position, to: startOfMoment(to ?? now) };
    if (byPosition(position, left.to) >= 0 || !watched.some((span) => overlapOf(span, period))) return [];
    const summary =
      to === null
        ? "No server has watched the accounts since then."
        : `No server watched the accounts for ${formatDuration(msOf(to) - msOf(from))}.`;
    const told = { id: `unwatched-${id}`, at: from, until: to, summary, path: "/reconciliation" };
    return { ...position, item: { ...BLANK, ...told, kind: "unwatched", type: "unwatched" } as const };
  });
}
