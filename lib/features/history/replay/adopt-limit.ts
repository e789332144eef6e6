import type { Database } from "@/db/database";
import { withinReach } from "@/db/filters";
import { accounts } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";
import type { Mandate } from "@/lib/core/rules";
import { stateField } from "@/lib/features/accounts";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import type { Gate } from "@/lib/gate/gate";

export type SizeAfterLossesLimit = NonNullable<Mandate["maxSizeAfterLosses"]>;

interface Adoption {
  account: string;
  limit: SizeAfterLossesLimit;
  /** The account whose report suggested it. */
  from: string;
  /** The version that the operator was shown. */
  expectedVersion: number;
}

/** Saves the account's mandate with this one limit set, and every other as it was. */
export async function adoptLimit(gate: Gate, actor: Actor, adoption: Adoption): Promise<{ version: number; warnings: string[] }> {
  const { account, limit, from, expectedVersion } = adoption;
  authorize(actor, "operate", account);
  const { rules } = (await gate.load(account)).mandate;
  const note = `Adopted from the loss report of ${from}`;
  return setMandate(gate, actor, { account, mandate: { ...rules, maxSizeAfterLosses: limit }, note, expectedVersion });
}

/** An account that could adopt a limit on size after losses, and the one that it has now. */
export interface LimitTarget {
  id: string;
  evidence: EvidenceLevel;
  version: number;
  limit: SizeAfterLossesLimit | null;
}

export async function listLimitTargets(db: Database, actor: Actor): Promise<LimitTarget[]> {
  authorize(actor, "read");
  const limit = stateField("mandate.rules.maxSizeAfterLosses").mapWith((json): SizeAfterLossesLimit | null => JSON.parse(json));
  return db.orm
    .select({ id: accounts.id, evidence: accounts.evidence, version: stateField<number>("mandate.version"), limit })
    .from(accounts)
    .where(withinReach(actor, accounts.id))
    .orderBy(accounts.id);
}
