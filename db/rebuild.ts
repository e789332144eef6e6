import { isDeepStrictEqual } from "node:util";
import { and, eq, sql } from "drizzle-orm";
import { applyEvent } from "@/lib/core/account/apply";
import { isRefusal, messageOf } from "@/lib/core/errors";
import type { LogEvent } from "@/lib/core/events/events";
import type { Mandate } from "@/lib/core/rules";
import type { AccountState } from "@/lib/core/state/account-state";
import { walkChain } from "./chain";
import { readContent } from "./contents";
import { build, type Database, type Statement } from "./database";
import { among } from "./filters";
import { Findings } from "./findings";
import { forgetTotals } from "./group-guard";
import { readEventHeader, readHead } from "./log";
import { unusable } from "./migrate";
import { accounts, preconditions, viewVersions } from "./schema";
import { projectOnto } from "./views";
import { accountRow, accountsView } from "./views/accounts";
import { tableNamesOf, type View } from "./views/view";

export interface StaleView {
  view: View;
  /** Undefined for a view that this database has never had. */
  stored: typeof viewVersions.$inferSelect | undefined;
}

/** Applies a logged event to its account's state, as the writer did when the event was new. */
export async function replayOnAccount(db: Database, states: Map<string, AccountState>, event: LogEvent): Promise<void> {
  if (event.account === null) return;
  const mandate = event.type === "mandate.set" ? await readContent<Mandate>(db, event.body.hash) : undefined;
  const state = applyEvent(states.get(event.account) ?? null, mandate ? { ...event, mandate } : event);
  if (state) states.set(event.account, state);
}

/** The views that are older than this program's, or half rebuilt. Refuses a database that has a newer one. */
export async function findStaleViews(db: Database, views: readonly View[]): Promise<StaleView[]> {
  const rows = await db.orm.select().from(viewVersions);
  const newer = rows.find(({ name, version }) => version > (views.find((view) => view.name === name)?.version ?? 0));
  if (newer) {
    throw unusable(
      db,
      `is from a newer version of Countersign (its ${newer.name} view has version ${newer.version}). Upgrade Countersign`,
    );
  }
  return views
    .map((view) => ({ view, stored: rows.find(({ name }) => name === view.name) }))
    .filter(({ view, stored }) => stored?.version !== view.version || stored.rebuiltTo !== null);
}

/**
 * Rebuilds the stale views in place, a page of events to a commit. Each commit also records how far the views have got, and
 * fails if another process has moved them on. So a rebuild that was killed is taken up where it stopped, and two processes
 * never apply a page twice. A trigger keeps the log from growing meanwhile.
 */
export async function rebuildStaleViews(
  db: Database,
  views: readonly View[],
  onProgress: (message: string) => void,
): Promise<void> {
  let stale = await findStaleViews(db, views);
  let shownPercent = -1;
  while (stale.length > 0) {
    const before = stale;
    const failure = await takeStep(db, stale).then(
      () => null,
      (error: unknown) => ({ error }),
    );
    stale = await findStaleViews(db, views);
    // If the views have moved on, the failure was a race that another process won.
    if (failure && isDeepStrictEqual(stale, before)) {
      if (isRefusal(failure.error)) throw failure.error;
      throw cannotRebuild(db, `${messageOf(failure.error)}.`);
    }
    const headSeq = (await readHead(db)).seq;
    if (headSeq === 0) continue;
    const doneSeq = stale.length === 0 ? headSeq : (stale[0]?.stored?.rebuiltTo ?? 0);
    const percent = 5 * Math.floor((20 * doneSeq) / headSeq);
    const names = before.map(({ view }) => view.name).join(", ");
    if (percent > shownPercent)
      onProgress(`Rebuilding views (${names}): ${percent}% of ${headSeq.toLocaleString("en-US")} events.`);
    shownPercent = percent;
  }
}

/** How far a rebuild of exactly these views has got. Null if none has begun, or another release began it with other views. */
export function rebuiltTo(stale: readonly StaleView[]): number | null {
  const seq = stale[0]?.stored?.rebuiltTo ?? null;
  return stale.every(({ view, stored }) => stored?.version === view.version && stored.rebuiltTo === seq) ? seq : null;
}

async function takeStep(db: Database, stale: readonly StaleView[]): Promise<void> {
  const views = stale.map(({ view }) => view);
  const afterSeq = rebuiltTo(stale);
  const { statements, reached } =
    afterSeq === null
      ? {
          statements: [forgetTotals(), ...tableNamesOf(views).map((table) => ({ sql: `DELETE FROM "${table}"`, args: [] }))],
          reached: 0,
        }
      : await replayPage(db, views, afterSeq);
  const progress = views.map(({ name, version }) => {
    const set = { version, rebuiltTo: reached };
    return build
      .insert(viewVersions)
      .values({ name, ...set })
      .onConflictDoUpdate({ target: viewVersions.name, set });
  });
  await db.commit([...stale.map(requireUnchanged), ...statements, ...progress]);
}

function requireUnchanged({ view, stored }: StaleView): Statement {
  const named = eq(viewVersions.name, view.name);
  const same = stored && and(eq(viewVersions.version, stored.version), sql`${viewVersions.rebuiltTo} IS ${stored.rebuiltTo}`);
  const found = sql`EXISTS (SELECT 1 FROM ${viewVersions} WHERE ${and(named, same)})`;
  return build.insert(preconditions).select(sql`SELECT NULL WHERE ${found} <> ${stored ? 1 : 0}`);
}

/** `reached` is null once the page ends the log. */
async function replayPage(
  db: Database,
  views: readonly View[],
  afterSeq: number,
): Promise<{ statements: Statement[]; reached: number | null }> {
  const findings = new Findings();
  const headSeq = (await readHead(db)).seq;
  const last = afterSeq === 0 ? undefined : ((await readEventHeader(db, afterSeq)) ?? { seq: afterSeq, at: "", hash: "missing" });
  const page = await walkChain(db, headSeq, findings, last).next();
  const [problem] = findings.listed;
  if (problem) throw cannotRebuild(db, problem.message);
  const events = page.done ? [] : page.value;
  const statements = events.flatMap((event) => projectOnto(views, event));
  if (views.some(({ name }) => name === accountsView.name)) {
    const ids = events.map(({ account }) => account);
    const rows = await db.orm.select().from(accounts).where(among(accounts.id, ids));
    const states = new Map(rows.map(({ id, state }) => [id, state]));
    for (const event of events) await replayOnAccount(db, states, event);
    statements.push(...[...states.values()].map(accountRow));
  }
  const lastSeq = events.at(-1)?.seq ?? headSeq;
  return { statements, reached: lastSeq < headSeq ? lastSeq : null };
}

function cannotRebuild(db: Database, cause: string): Error {
  const problem = `cannot be upgraded, because its log cannot be replayed. ${cause} Keep this file, and restore a backup`;
  return Object.assign(unusable(db, problem), { unreplayable: true });
}

export const isUnreplayable = (error: unknown): boolean => error instanceof Error && "unreplayable" in error;
