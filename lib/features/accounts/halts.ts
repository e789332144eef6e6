import { and, ne, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { among, withinReach } from "@/db/filters";
import { type GroupInReach, requireGroup, seesHaltNote } from "@/db/groups";
import { readHeadSeq } from "@/db/log";
import { accounts } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { type LeftToClose, leftToClose } from "@/lib/core/closing/left-to-close";
import { refusal } from "@/lib/core/errors";
import { accountIdSchema, type EvidenceLevel, groupNameSchema } from "@/lib/core/names";
import type { AccountState } from "@/lib/core/state/account-state";
import { type Stop, stopsAmongAccounts, stopsOfGroup } from "@/lib/core/state/stops";
import { isClosing } from "@/lib/core/state/stops-on-entries";
import { iso } from "@/lib/core/time";
import { findAccountStates, stateField } from "./account-state";
import { AWAITS_RESUME, CLOSING, groupDayLatched } from "./stop-filters";

/** With neither, it is every account within reach. */
export const haltScopeSchema = z.strictObject({ account: accountIdSchema.optional(), group: groupNameSchema.optional() });
export type ScopeParams = z.output<typeof haltScopeSchema>;

const MAX_LEFT_LISTED = 500;

interface Scope {
  group: GroupInReach | null;
  where: SQL | undefined;
}

async function scopeOf(db: Database, actor: Actor, { account, group: name }: ScopeParams): Promise<Scope> {
  authorize(actor, "read", account);
  if (account !== undefined && name !== undefined) throw refusal("invalid_input", "group: give an account or a group, not both.");
  const group = name === undefined ? null : await requireGroup(db, actor, "read", name);
  const named = group ? among(accounts.id, group.members) : withinReach(actor, accounts.id, account);
  if (account !== undefined && (await db.orm.$count(accounts, named)) === 0)
    throw refusal("not_found", `account: there is no account "${account}".`);
  return { group, where: and(named, ne(accounts.evidence, "replay")) };
}

const statesWhere = (db: Database, ...conditions: (SQL | undefined)[]): Promise<AccountState[]> =>
  findAccountStates(db, and(...conditions), Number.MAX_SAFE_INTEGER);

export interface ShownStops {
  /** The log's last event before anything else was read, so whatever was set up to it is in `stops`. */
  seen: number;
  stops: Stop[];
}

/** Every halt and latch that binds the accounts of a scope. */
export async function readStops(db: Database, actor: Actor, params: ScopeParams): Promise<ShownStops> {
  const [seen, now] = [await readHeadSeq(db), iso(Date.now())];
  const { group, where } = await scopeOf(db, actor, params);
  const mayBeStopped = or(AWAITS_RESUME, sql`${stateField("dailyLossUntil")} > ${now}`, groupDayLatched(now));
  const groups = group ? stopsOfGroup(group.group, now, { withNote: seesHaltNote(actor, group) }) : [];
  return { seen, stops: stopsAmongAccounts(await statesWhere(db, where, mayBeStopped), now, groups) };
}

export const groupStopsSchema = z.strictObject({ group: groupNameSchema });

/** As `readStops`, with whether the actor has every member, as it must to halt or resume the group. */
export async function readGroupStops(
  db: Database,
  actor: Actor,
  params: z.output<typeof groupStopsSchema>,
): Promise<ShownStops & { hasEveryMember: boolean }> {
  const { hasEveryMember } = await requireGroup(db, actor, "read", params.group);
  return { ...(await readStops(db, actor, params)), hasEveryMember };
}

export const closingParamsSchema = haltScopeSchema.extend({
  /** What a flatten would close, in place of what is being closed. */
  preview: z.boolean().optional(),
});

export interface Closing {
  /** How many accounts it covers. */
  accounts: number;
  left: (LeftToClose & { account: string; evidence: EvidenceLevel })[];
  /** It is more than the list holds if that was cut. */
  leftCount: number;
  /** Accounts that may hold more than is listed, since their last read was not fresh and reconciled. */
  unconfirmed: string[];
}

const seemsConfirmed = ({ openedAt, agreement, feed }: AccountState): boolean =>
  openedAt !== null && agreement.status === "reconciled" && feed.problems.every(({ symbol }) => symbol !== undefined);

export async function readClosing(
  db: Database,
  actor: Actor,
  { preview, ...params }: z.output<typeof closingParamsSchema>,
): Promise<Closing> {
  const now = iso(Date.now());
  const states = await statesWhere(db, (await scopeOf(db, actor, params)).where, preview ? undefined : CLOSING);
  const left = states.flatMap((state) =>
    leftToClose(state, now).map((each) => ({ account: state.config.id, evidence: state.config.evidence, ...each })),
  );
  const isConfirmed = (state: AccountState): boolean =>
    isClosing(state) ? state.closingFacts?.isConfirmed === true : seemsConfirmed(state);
  return {
    accounts: states.length,
    left: left.slice(0, MAX_LEFT_LISTED),
    leftCount: left.length,
    unconfirmed: states.filter((state) => !isConfirmed(state)).map(({ config }) => config.id),
  };
}
