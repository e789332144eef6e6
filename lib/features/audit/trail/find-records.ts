import { and, eq, gte, lt, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { ifGiven, withinReach } from "@/db/filters";
import { trades } from "@/db/schema/trades";
import { accounts, decisions } from "@/db/schema/views";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { isCurrentTrade } from "@/lib/features/history";
import type { RecordRef, TrailFilter } from "./record";

/** Proposals and closed trades within the actor's reach, newest first. The limit applies after the filter. */
export async function findAuditRecords(db: Database, actor: Actor, filter: TrailFilter): Promise<RecordRef[]> {
  const { account, id, strategy, start, end, limit } = filter;
  authorize(actor, "read", account);
  if (account !== undefined && !(await db.orm.$count(accounts, eq(accounts.id, account)))) {
    throw refusal("not_found", `account: there is no account ${account}.`);
  }
  const matching = (
    table: typeof decisions | typeof trades,
    time: typeof decisions.at | typeof trades.closedAt,
  ): SQL | undefined =>
    and(
      withinReach(actor, table.account, account),
      ifGiven(eq, table.id, id),
      ifGiven(eq, table.strategy, strategy),
      ifGiven(gte, time, start),
      ifGiven(lt, time, end),
    );
  const fieldsOf = (kind: RecordRef["kind"], key: SQLWrapper, at: SQLWrapper) => ({
    kind: sql<RecordRef["kind"]>`${kind}`,
    key: sql<number>`${key}`,
    at: sql`${at}`,
  });
  const rows = await db.orm
    .select(fieldsOf("decision", decisions.seq, decisions.at))
    .from(decisions)
    .where(and(matching(decisions, decisions.at), eq(decisions.kind, "proposal")))
    .unionAll(
      db.orm
        .select(fieldsOf("trade", trades.key, trades.closedAt))
        .from(trades)
        .where(and(matching(trades, trades.closedAt), isCurrentTrade())),
    )
    .orderBy(sql`3 DESC, 2 DESC`)
    .limit(limit);
  return rows.map(({ kind, key }) => ({ kind, key }));
}
