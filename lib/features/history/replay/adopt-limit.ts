import { type Actor, authorize } from "@/lib/core/actor";
import type { Mandate } from "@/lib/core/rules";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import type { Gate } from "@/lib/gate/gate";

export type SizeLimit = NonNullable<Mandate["maxSizeAfterLosses"]>;

export interface Adoption {
  account: string;
  limit: SizeLimit;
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
