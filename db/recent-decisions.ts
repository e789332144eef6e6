import { desc, eq, max, sql } from "drizzle-orm";
import type { RecentDecision } from "@/lib/core/memory/context";
import type { Database } from "./database";
import { prepared } from "./filters";
import { decisions } from "./schema";

/** Bounds the work of every snapshot, however long the account's history is. */
const DECISIONS_LOOKED_AT = 40;

const recentKinds = prepared(({ orm }) => {
  const latest = orm
    .select()
    .from(decisions)
    .where(eq(decisions.account, sql.placeholder("account")))
    .orderBy(desc(decisions.seq))
    .limit(DECISIONS_LOOKED_AT)
    .as("latest");
  const { actionType: type, symbol, side, verdict, codes, orderStatus } = latest;
  return orm
    .select({ type, symbol, side, verdict, codes, orderStatus })
    .from(latest)
    .where(eq(latest.kind, "proposal"))
    .groupBy(type, symbol, side, verdict, codes, orderStatus)
    .orderBy(desc(max(latest.seq)));
});

/** The distinct kinds among the account's latest proposals, newest first. */
export const loadRecentDecisions = (db: Database, account: string): Promise<RecentDecision[]> => recentKinds(db).all({ account });
