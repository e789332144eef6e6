import { and, eq } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { among, columnsOf } from "@/db/filters";
import { requireWholeGroup, statesOf, unreadMembersOf } from "@/db/groups";
import { accounts, groupSeries, mandates, memberships } from "@/db/schema";
import { lastKnownWorld } from "@/lib/core/account/build-world";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { EvidenceLevel } from "@/lib/core/names";
import type { IsoTime } from "@/lib/core/time";
import { equityIsKnown } from "@/lib/core/world/figures";
import { stateField } from "@/lib/features/accounts";
import type { SubjectName } from "./params";
import { earliestOf, NO_END, type Span } from "./span";

/** A time, and the part of the log, in which an account was in a group. In its own report an account counts throughout. */
export interface Stay extends Span {
  account: string;
  group: string | null;
  fromSeq: number;
  toSeq: number;
}

export const holdsSeq = ({ fromSeq, toSeq }: Pick<Stay, "fromSeq" | "toSeq">, seq: number): boolean =>
  fromSeq <= seq && seq < toSeq;

export async function findStays(db: Reader, { kind, name }: SubjectName): Promise<Stay[]> {
  const rows = await db.orm
    .select()
    .from(memberships)
    .where(eq(memberships[kind], name))
    .orderBy(memberships.account, memberships.joinedSeq);
  return rows.map(({ account, group, joinedAt, joinedSeq, leftAt, leftSeq }) => {
    return {
      account,
      group,
      from: joinedAt,
      to: leftAt ?? NO_END,
      fromSeq: joinedSeq,
      toSeq: leftSeq ?? Number.MAX_SAFE_INTEGER,
    };
  });
}

export interface Subject extends SubjectName {
  series: string;
  timezone: string;
  currency: string;
  openedAt: IsoTime;
  /** Every stay that there has been. */
  stays: Stay[];
  /** An account on margin has a leverage limit, even if its mandate sets none. */
  isOnMargin: boolean;
  /** Whether the last reading may be behind what is held now. */
  isInDoubt: boolean;
}

export const seriesOf = ({ kind, name }: SubjectName): string => (kind === "group" ? groupSeries(name) : name);

async function accountSubject(db: Reader, actor: Actor, name: string, now: IsoTime): Promise<Subject> {
  authorize(actor, "read", name);
  const [state] = await statesOf(db, [name]);
  if (!state) throw refusal("not_found", `account: there is no account "${name}".`);
  const first = await db.orm
    .select()
    .from(mandates)
    .where(and(eq(mandates.account, name), eq(mandates.version, 1)))
    .get();
  return {
    kind: "account",
    name,
    series: name,
    timezone: state.mandate.rules.timezone,
    currency: state.config.currency,
    openedAt: first?.at ?? state.mandate.at,
    stays: [{ account: name, group: null, from: "", to: NO_END, fromSeq: 0, toSeq: Number.MAX_SAFE_INTEGER }],
    isOnMargin: state.config.leverage !== undefined,
    isInDoubt: !equityIsKnown(lastKnownWorld(state, now)) || state.feed.problems.some(({ symbol }) => symbol === undefined),
  };
}

async function groupSubject(db: Reader, actor: Actor, name: string, now: IsoTime): Promise<Subject> {
  const { group } = await requireWholeGroup(db, actor, "read", name);
  const named = { kind: "group", name } as const;
  const stays = await findStays(db, named);
  return {
    ...named,
    series: seriesOf(named),
    timezone: group.limits.timezone,
    currency: group.currency,
    openedAt: earliestOf(...stays.map(({ from }) => from)),
    stays,
    isOnMargin: false,
    isInDoubt: (await unreadMembersOf(db, name, now, { limit: 1 })).length > 0,
  };
}

export const requireSubject = (db: Reader, actor: Actor, { kind, name }: SubjectName, now: IsoTime): Promise<Subject> =>
  (kind === "group" ? groupSubject : accountSubject)(db, actor, name, now);

/** A group's figures from this time on hold those of every account that has been in it since. */
export const hasEveryMemberSince = (actor: Actor, stays: readonly Stay[], from: IsoTime): boolean =>
  stays.every(({ account, to }) => to < from || reaches(actor, account));

export interface AccountLabel {
  id: string;
  evidence: EvidenceLevel;
  currency: string;
}

export const labelsOf = (db: Reader, ids: readonly string[]): Promise<AccountLabel[]> =>
  db.orm
    .select({ ...columnsOf(accounts, "id", "evidence"), currency: stateField<string>("config.currency") })
    .from(accounts)
    .where(among(accounts.id, ids));
