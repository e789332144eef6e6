import type { Snapshot } from "../messages/decisions";
import { type Mandate, type ReasonCode, RULES } from "../rules";
import { type Check, POLICY_VERSION } from "../rules/types";
import type { World } from "../world/world";
import { allPassed, checksAt, failedCodes } from "./checks";

export const quoteChecks = (world: World, mandate: Mandate, symbol: string, policyVersion = POLICY_VERSION): Check[] =>
  checksAt("quote", { world, mandate, policyVersion }, symbol);

export const accountChecks = (world: World, mandate: Mandate, policyVersion = POLICY_VERSION): Check[] =>
  checksAt("account", { world, mandate, policyVersion });

export interface Health {
  status: Snapshot["status"];
  codes: ReasonCode[];
  /** The account's checks, and the failed ones of its quotes, one per code. */
  checks: Check[];
  accountIsKnown: boolean;
}

export function healthOf(world: World, mandate: Mandate, policyVersion = POLICY_VERSION): Health {
  const account = accountChecks(world, mandate, policyVersion);
  const { asked } = world.market;
  const failures = asked.map((symbol) => quoteChecks(world, mandate, symbol, policyVersion).filter(({ passed }) => !passed));
  const checks = [...new Map(failures.flat().map((failure) => [failure.code, failure])).values(), ...account];
  const accountIsKnown = allPassed(account);
  const unusable = failures.filter(({ length }) => length > 0).length;
  const noQuotes = asked.length > 0 && unusable === asked.length;
  const status = !accountIsKnown || noQuotes ? "unavailable" : unusable > 0 ? "partial" : "ready";
  return { status, codes: failedCodes(checks), checks, accountIsKnown };
}

/** Whether the failure can clear by itself, so that it keeps a hold waiting and never voids it. */
export const isTemporary = (code: ReasonCode): boolean =>
  Boolean(RULES[code].temporary ?? RULES[code].quote ?? RULES[code].account ?? RULES[code].sending);
