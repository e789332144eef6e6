import { z } from "zod";
import { labelSchema } from "@/lib/core/names";
import { newPlanSchema, uncheckedKeysOf } from "@/lib/core/plan";
import { type CheckedPlan, cancelPlan, checkPlans, createPlan } from "@/lib/features/plans/plans";
import { accountTool } from "./account-tool";
import { atr, regime } from "./fields";

const terms = newPlanSchema.shape;

export const createTradingPlan = accountTool({
  name: "create_trading_plan",
  title: "Make a plan",
  description: "Stores what you mean to do when conditions arise. It places nothing: check_active_plans reminds you of it.",
  effect: "records",
  input: z.strictObject({
    trigger_type: terms.triggerType,
    trigger_condition: terms.trigger.describe("JSON text. The keys regime, atr_d1_min and atr_d1_max are checked for you."),
    planned_action: terms.action.describe('JSON text, such as {"type": "skip_trade"}.'),
    reasoning: terms.reasoning,
    expiry_days: terms.expiryDays,
    priority: terms.priority,
  }),
  output: z.object({ plan_id: z.string(), status: z.literal("active"), expiry: z.string(), message: z.string() }),
  async handle({ gate, actor, account }, input) {
    const plan = await createPlan(gate, actor, {
      account,
      triggerType: input.trigger_type,
      trigger: input.trigger_condition,
      action: input.planned_action,
      reasoning: input.reasoning,
      expiryDays: input.expiry_days,
      priority: input.priority,
    });
    const unchecked = uncheckedKeysOf(plan);
    const caveat =
      unchecked.length > 0 ? ` These conditions are not checked, so judge them yourself: ${unchecked.join(", ")}.` : "";
    return { plan_id: plan.id, status: "active" as const, expiry: plan.expiresAt, message: `The plan is stored.${caveat}` };
  },
});

const jsonObject = z.record(z.string(), z.unknown());
const planSchema = z.object({
  plan_id: z.string(),
  trigger_type: z.string(),
  trigger_condition: jsonObject,
  planned_action: jsonObject,
  priority: z.number(),
  reasoning: z.string(),
  expiry: z.string(),
  unchecked_conditions: z.array(z.string()).describe("Keys of the trigger that are yours to judge."),
  mandate_changed: z.boolean().describe("The account's limits have changed since the plan was made."),
});

const shown = (plan: CheckedPlan): z.output<typeof planSchema> => ({
  plan_id: plan.id,
  trigger_type: plan.triggerType,
  trigger_condition: JSON.parse(plan.trigger),
  planned_action: JSON.parse(plan.action),
  priority: plan.priority,
  reasoning: plan.reasoning,
  expiry: plan.expiresAt,
  unchecked_conditions: uncheckedKeysOf(plan),
  mandate_changed: plan.mandateChanged,
});

export const checkActivePlans = accountTool({
  name: "check_active_plans",
  title: "Check plans",
  description: "Gives the plans that these conditions trigger, and those still pending. A plan never widens a limit.",
  effect: "reads",
  input: z.strictObject({ context_regime: regime, context_atr_d1: atr }),
  output: z.object({ active_count: z.number(), triggered: z.array(planSchema), pending: z.array(planSchema) }),
  async handle({ gate, actor, account }, input) {
    const plans = await checkPlans(gate, actor, account, { regime: input.context_regime, atrD1: input.context_atr_d1 });
    return {
      active_count: plans.length,
      triggered: plans.filter(({ triggered }) => triggered).map(shown),
      pending: plans.filter(({ triggered }) => !triggered).map(shown),
    };
  },
});

export const cancelTradingPlan = accountTool({
  name: "cancel_trading_plan",
  title: "End a plan",
  description: "Ends a plan that you have carried out or given up.",
  effect: "records",
  input: z.strictObject({ plan_id: labelSchema }),
  output: z.object({ plan_id: z.string(), status: z.literal("ended") }),
  async handle({ gate, actor, account }, { plan_id }) {
    await cancelPlan(gate, actor, { account, id: plan_id });
    return { plan_id, status: "ended" as const };
  },
});
