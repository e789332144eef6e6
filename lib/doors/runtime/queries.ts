import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import * as access from "@/lib/features/access/queries";
import * as accounts from "@/lib/features/accounts/queries";
import * as activity from "@/lib/features/activity/queries";
import * as audit from "@/lib/features/audit/queries";
import * as curves from "@/lib/features/curves/queries";
import * as decisions from "@/lib/features/decisions/queries";
import * as fixtures from "@/lib/features/fixtures/queries";
import * as fund from "@/lib/features/fund/queries";
import * as history from "@/lib/features/history/queries";
import * as memory from "@/lib/features/memory/queries";
import * as notify from "@/lib/features/notify/queries";
import * as overview from "@/lib/features/overview/queries";
import * as reports from "@/lib/features/reports/queries";
import * as research from "@/lib/features/research/queries";

/** Every feature's queries, by name. Each runs in a worker, so its params and its result must be plain data. */
export const QUERIES = {
  ...access,
  ...accounts,
  ...activity,
  ...audit,
  ...curves,
  ...decisions,
  ...fixtures,
  ...fund,
  ...history,
  ...memory,
  ...notify,
  ...overview,
  ...reports,
  ...research,
} satisfies Record<string, (db: Database, actor: Actor, params: never) => Promise<unknown>>;

export type QueryName = keyof typeof QUERIES;
export type QueryParams<Name extends QueryName> = Parameters<(typeof QUERIES)[Name]>[2];
export type QueryResult<Name extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[Name]>>;

/** Runs console queries on a thread and a read-only connection of their own, so that a slow page never delays an order. */
export interface QueryRunner {
  run<Name extends QueryName>(name: Name, actor: Actor, params: QueryParams<Name>): Promise<QueryResult<Name>>;
  close(): Promise<void>;
}

/** Runs queries on the caller's own thread: in the query worker, and in a command, where no order waits for it. */
export function queriesInThread(db: Database): QueryRunner {
  return { run: (name, actor, params) => QUERIES[name](db, actor, params as never) as never, close: async () => {} };
}
