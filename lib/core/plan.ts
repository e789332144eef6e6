import { z } from "zod";
import { accountIdSchema, labelSchema, proseSchema } from "./names";
import type { IsoTime } from "./time";

export const MAX_ACTIVE_PLANS = 100;
const MAX_PLAN_CHARACTERS = 2000;
const MAX_PLAN_DEPTH = 8;
const MAX_EXPIRY_DAYS = 3650;

type JsonObject = Record<string, unknown>;

/** A note to the agent's later self. It has no authority: it places nothing and changes no limit. */
export interface Plan {
  id: string;
  triggerType: string;
  /** Both are JSON text of an object, kept as written. */
  trigger: string;
  action: string;
  reasoning: string;
  priority: number;
  expiresAt: IsoTime;
  mandateVersion: number;
}

export interface PlanConditions {
  regime?: string;
  atrD1?: number;
}

const isTooDeep = (value: unknown, room: number): boolean =>
  typeof value === "object" && value !== null && (room === 0 || Object.values(value).some((part) => isTooDeep(part, room - 1)));

function objectOf(json: string): JsonObject | null {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === "object" && !Array.isArray(value) ? (value as JsonObject | null) : null;
  } catch {
    return null;
  }
}

const jsonText = proseSchema(MAX_PLAN_CHARACTERS)
  .refine((json) => objectOf(json) !== null, { abort: true, error: 'expected JSON text of an object, such as {"key": "value"}' })
  .refine((json) => !isTooDeep(objectOf(json), MAX_PLAN_DEPTH), `is nested more than ${MAX_PLAN_DEPTH} deep`);

const checkedKeys = z.object({
  regime: labelSchema.nullish(),
  atr_d1_min: z.number().nullish(),
  atr_d1_max: z.number().nullish(),
});

const triggerSchema = jsonText.superRefine((json, context) => {
  const { data, error } = checkedKeys.safeParse(objectOf(json) ?? {});
  for (const { path, message } of error?.issues ?? []) context.addIssue({ code: "custom", path, message });
  if ((data?.atr_d1_min ?? -Infinity) > (data?.atr_d1_max ?? Infinity)) {
    context.addIssue({ code: "custom", message: "atr_d1_min is above atr_d1_max, so the plan could never trigger" });
  }
});

export const newPlanSchema = z.strictObject({
  account: accountIdSchema,
  triggerType: labelSchema,
  trigger: triggerSchema,
  action: jsonText,
  reasoning: proseSchema(MAX_PLAN_CHARACTERS),
  expiryDays: z.number().positive().max(MAX_EXPIRY_DAYS).default(30),
  priority: z.number().min(0).max(1).default(0.5),
});
export type NewPlan = z.output<typeof newPlanSchema>;

/** Every condition must hold, and one that cannot be told does not. */
export function isTriggered({ trigger }: Pick<Plan, "trigger">, { regime, atrD1 }: PlanConditions): boolean {
  const wanted = checkedKeys.parse(objectOf(trigger));
  return (
    (wanted.regime == null || wanted.regime === regime) &&
    (wanted.atr_d1_min == null || (atrD1 !== undefined && atrD1 >= wanted.atr_d1_min)) &&
    (wanted.atr_d1_max == null || (atrD1 !== undefined && atrD1 <= wanted.atr_d1_max))
  );
}

/** Conditions that the gate cannot judge, and so leaves to the agent. */
export const uncheckedKeysOf = ({ trigger }: Pick<Plan, "trigger">): string[] =>
  Object.keys(objectOf(trigger) ?? {}).filter((key) => !Object.hasOwn(checkedKeys.shape, key));
