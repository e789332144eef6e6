import { z } from "zod";
import { mapValues } from "../records";
import type { Instrument } from "../venue-read";
import { APPROVAL_KEYS, APPROVAL_RULES } from "./approval";
import { EXIT_KEYS, EXIT_RULES } from "./exits";
import { FRESHNESS_KEYS, SNAPSHOT_RULES, STATE_RULES } from "./freshness";
import { GROUP_LOSS_RULES, GROUP_RULES } from "./groups";
import { HOURS_KEYS, HOURS_RULES } from "./hours";
import { LOSS_KEYS, LOSS_RULES } from "./losses";
import { MARGIN_KEYS, MARGIN_RULES, SUPPORT_RULES } from "./margin";
import { COUNT_KEYS, COUNT_RULES, REPEAT_KEYS, REPEAT_RULES } from "./pace";
import { PER_SYMBOL_KEYS, someSymbolSets, warningsBySymbol } from "./per-symbol";
import { PRICE_KEYS, PRICE_RULES } from "./prices";
import { PROPOSAL_RULES } from "./proposal";
import { RISK_KEYS, RISK_RULES } from "./risk";
import type { KeyDefinition, Rule } from "./rule";
import { SCOPE_KEYS, SCOPE_RULES } from "./scope";
import { SIZE_KEYS, SIZE_RULES } from "./size";
import { STOP_KEYS, STOP_RULES } from "./stops";
import { POLICY_VERSION, type PolicyVersion, REPLAY_GAPS, type ReplayGap } from "./types";

/** In the order of the reference and the starter mandate. */
const KEY_DEFINITIONS = {
  ...SCOPE_KEYS,
  ...HOURS_KEYS,
  ...SIZE_KEYS,
  ...MARGIN_KEYS,
  ...PER_SYMBOL_KEYS,
  ...COUNT_KEYS,
  ...LOSS_KEYS,
  ...APPROVAL_KEYS,
  ...STOP_KEYS,
  ...RISK_KEYS,
  ...PRICE_KEYS,
  ...EXIT_KEYS,
  ...REPEAT_KEYS,
  ...FRESHNESS_KEYS,
};

/** In the order of a verdict's `checks` and `codes`. Recomputing compares that order, so a rule never moves past another. */
const RULE_DEFINITIONS = {
  ...PROPOSAL_RULES,
  ...EXIT_RULES,
  ...SNAPSHOT_RULES,
  ...SCOPE_RULES,
  ...HOURS_RULES,
  ...PRICE_RULES,
  ...STOP_RULES,
  ...COUNT_RULES,
  ...LOSS_RULES,
  ...GROUP_LOSS_RULES,
  ...REPEAT_RULES,
  ...STATE_RULES,
  ...SUPPORT_RULES,
  ...SIZE_RULES,
  ...RISK_RULES,
  ...MARGIN_RULES,
  ...GROUP_RULES,
  ...APPROVAL_RULES,
};

export type MandateKey = keyof typeof KEY_DEFINITIONS;
export const KEYS: Record<MandateKey, KeyDefinition> = KEY_DEFINITIONS;
export const MANDATE_KEYS = Object.keys(KEYS) as MandateKey[];

type MandateShape = { [Key in MandateKey]: (typeof KEY_DEFINITIONS)[Key]["schema"] };
const keysSchema = z.strictObject(mapValues(KEYS, ({ schema, help }) => schema.describe(help)) as MandateShape);
export type Mandate = z.output<typeof keysSchema>;
export const mandateSchema: typeof keysSchema = keysSchema.superRefine((mandate, context) => {
  // A key that failed its own schema still holds whatever was given.
  if (context.issues.length > 0) return;
  for (const { rule } of rulesWith("conflicts")) {
    for (const conflict of rule.conflicts?.(mandate) ?? []) if (conflict) context.addIssue({ code: "custom", ...conflict });
  }
});
export type MandateInput = z.input<typeof mandateSchema>;

export type ReasonCode = keyof typeof RULE_DEFINITIONS;
export const RULES: Record<ReasonCode, Rule> = RULE_DEFINITIONS;
export const REASON_CODES = Object.keys(RULES) as [ReasonCode, ...ReasonCode[]];

const byPart = new Map<keyof Rule, { code: ReasonCode; rule: Rule }[]>();

/** The rules of a policy version that have this part, in order. */
export function rulesWith(part: keyof Rule, version: PolicyVersion = POLICY_VERSION): { code: ReasonCode; rule: Rule }[] {
  const rules = byPart.get(part) ?? REASON_CODES.flatMap((code) => (RULES[code][part] ? [{ code, rule: RULES[code] }] : []));
  byPart.set(part, rules);
  return rules.filter(({ rule }) => rule.since <= version && version <= (rule.until ?? version));
}

/** Rules that can never fire, or that the venue cannot meet. `listed` is what the venue lists, if it has been read. */
export const mandateWarnings = (mandate: Mandate, listed?: Record<string, Instrument>): string[] =>
  warningsBySymbol(mandate, (limits) =>
    rulesWith("warnings").flatMap(({ rule }) => rule.warnings?.(limits, listed).filter((warning) => warning !== false) ?? []),
  );

/** The columns of the overview's use of limits. */
export const METERS = rulesWith("meter")
  .flatMap(({ rule: { meter, label, unit } }) => (meter ? { label, unit, ...meter } : []))
  .sort((a, b) => a.column - b.column);

export interface NotJudged {
  code: ReasonCode;
  why: string;
}

/** The rules in force that a history of fills cannot answer. It lacks all that `has` does not mark. */
export function notJudgedIn(mandate: Mandate, has: Partial<Record<ReplayGap, boolean>>): NotJudged[] {
  return rulesWith("needs").flatMap(({ code, rule: { keys, needs, keyNeeds } }) => {
    const set = keys.filter((key) => (mandate[key] !== undefined && mandate[key] !== false) || someSymbolSets(mandate, key));
    const inForce = keys.length === 0 || set.length > 0;
    const gap = [...needs, ...set.flatMap((key) => keyNeeds?.[key] ?? [])].find((need) => !has[need]);
    return inForce && gap ? { code, why: REPLAY_GAPS[gap] } : [];
  });
}
