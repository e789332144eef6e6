import { and, eq, gt } from "drizzle-orm";
import { z } from "zod";
import type { Database, Reader } from "@/db/database";
import { among, ifGiven, withinReach } from "@/db/filters";
import { requireGroup } from "@/db/groups";
import { accounts } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { accountIdSchema, groupNameSchema } from "@/lib/core/names";
import type { AccountState, Halt } from "@/lib/core/state/account-state";
import type { IsoTime } from "@/lib/core/time";
import { accountStatusOf, entryBlockersOf, findAccountStates, holdingsOf } from "@/lib/features/accounts";
import { DEFAULT_PAGE_SIZE, limitSchema } from "./filter";
import type { Page } from "./position";
import { seesPeople } from "./read-items";
import type { AccountDetail, AccountRecord } from "./record-shapes";
import { refuseBadScope, requireAccount } from "./scope";

/** The prefix keeps another list's cursor from passing for an id. */
const AFTER = "after:";

export const accountListSchema = z.strictObject({
  account: accountIdSchema.optional(),
  group: groupNameSchema.optional().describe("Its present members."),
  cursor: z
    .string()
    .regex(new RegExp(`^${AFTER}.{1,128}$`), "expected the nextCursor of an earlier page")
    .optional()
    .describe("The `nextCursor` of the page before."),
  limit: limitSchema,
});

function recordOf(state: AccountState, actor: Actor, now: IsoTime): AccountRecord {
  const status = accountStatusOf(state, now);
  const { id, venue, evidence, currency, equity, agreement, halt, latches, openOrders, unknownOrders } = status;
  const told = ({ level, at, by }: Halt) => ({ level, at, by: seesPeople(actor) ? by : null });
  return {
    ...{ id, venue, evidence, currency, equity, equityAt: state.risk?.readAt ?? null, agreement },
    mandateVersion: state.mandate.version,
    halt: halt && { ...told(halt), note: (seesPeople(actor) && halt.note) || null },
    latches,
    groups: status.groups.map((group) => ({ name: group.name, halt: group.halt && told(group.halt), latches: group.latches })),
    entryBlockers: entryBlockersOf(state, now),
    ...{ openPositions: status.positions, openOrders, unknownOrders },
  };
}

/** In the order of their ids. */
export async function listAccountRecords(
  db: Reader,
  actor: Actor,
  { now, ...filter }: z.output<typeof accountListSchema> & { now: IsoTime },
): Promise<Page<AccountRecord>> {
  const { account, group, cursor, limit = DEFAULT_PAGE_SIZE } = filter;
  authorize(actor, "read");
  refuseBadScope(filter);
  if (account !== undefined) await requireAccount(db, actor, account);
  const where = and(
    withinReach(actor, accounts.id, account),
    group === undefined ? undefined : among(accounts.id, (await requireGroup(db, actor, "read", group)).members),
    ifGiven(gt, accounts.id, cursor?.slice(AFTER.length)),
  );
  const found = await findAccountStates(db, where, limit + 1);
  const items = found.slice(0, limit).map((state) => recordOf(state, actor, now));
  return { items, nextCursor: found.length > limit ? AFTER + items.at(-1)?.id : null };
}

export async function readAccountRecord(
  db: Database,
  actor: Actor,
  { id, now }: { id: string; now: IsoTime },
): Promise<AccountDetail> {
  await requireAccount(db, actor, id);
  const [state] = (await findAccountStates(db, eq(accounts.id, id))) as [AccountState];
  const { cash, risk, unpriced, positions, orders } = holdingsOf(state, now);
  return {
    ...recordOf(state, actor, now),
    cash,
    dayStartEquity: risk?.dayStartEquity ?? null,
    peakEquity: risk?.peakEquity ?? null,
    marginCalledAt: state.marginCalledAt ?? null,
    unpriced,
    positions: positions.map(({ symbol, qty, avgCost, mark, value, unrealised, liquidationPrice, stops, unprotected }) => ({
      ...{ symbol, qty, avgCost, mark, value, unrealised, liquidationPrice, unprotected },
      stops: stops.map((stop) => ({ price: stop.price, qty: stop.qty })),
    })),
    orders: orders.map(({ decisionId, payload: { symbol, side, qty, limitPrice = null }, filledQty, status }) => {
      return { decisionId, symbol, side, qty, filledQty, limitPrice, status };
    }),
    outsideOrders: state.outsideOrders,
  };
}
