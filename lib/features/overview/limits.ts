import { and, eq } from "drizzle-orm";
import type { Database } from "@/db/database";
import { withinReach } from "@/db/filters";
import { loadMeterFacts } from "@/db/past-facts";
import { accounts } from "@/db/schema/views";
import { lastKnownWorld } from "@/lib/core/account/build-world";
import type { Actor } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";
import { METERS } from "@/lib/core/rules";
import type { LimitUse } from "@/lib/core/rules/rule";
import { POLICY_VERSION } from "@/lib/core/rules/types";
import type { AccountState } from "@/lib/core/state/account-state";
import type { IsoTime } from "@/lib/core/time";
import { findAccountStates } from "@/lib/features/accounts";

export const ACCOUNTS_PER_PAGE = 20;

/** Each meter's reading, under its name. */
export type AccountLimits = { account: string; currency: string } & Record<string, LimitUse | null>;

async function limitsOf(db: Database, state: AccountState, now: IsoTime): Promise<AccountLimits> {
  const { id: account, currency } = state.config;
  const [world, mandate] = [lastKnownWorld(state, now), state.mandate.rules];
  const past = await loadMeterFacts(db, { account, mandate, world });
  const standing = { world, mandate, policyVersion: POLICY_VERSION, past, equity: state.risk?.equity ?? null };
  return Object.assign({ account, currency }, Object.fromEntries(METERS.map(({ name, read }) => [name, read(standing)])));
}

/** One page of a level's accounts, by name. Pages count from 1. */
export async function readLimits(
  db: Database,
  actor: Actor,
  evidence: EvidenceLevel,
  page: number,
  now: IsoTime,
): Promise<AccountLimits[]> {
  const where = and(eq(accounts.evidence, evidence), withinReach(actor, accounts.id));
  const states = await findAccountStates(db, where, ACCOUNTS_PER_PAGE, (page - 1) * ACCOUNTS_PER_PAGE);
  return Promise.all(states.map((state) => limitsOf(db, state, now)));
}
