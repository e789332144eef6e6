import { expect, test } from "vitest";
import { parseInput } from "@/lib/core/errors";
import { isTriggered, MAX_ACTIVE_PLANS, newPlanSchema } from "@/lib/core/plan";
import { DAY_MS } from "@/lib/core/time";
import { ACCOUNT, AGENT, openTestDesk } from "@/testing/support/desk";
import { cancelPlan, checkPlans, createPlan } from "./plans";

const plan = (fields = {}) =>
  parseInput(newPlanSchema, { account: ACCOUNT, triggerType: "market", trigger: "{}", action: "{}", reasoning: "", ...fields });

test.each([
  [{ regime: "ranging", atrD1: 0 }, true],
  [{ regime: "ranging", atrD1: 30 }, true],
  [{ regime: "ranging", atrD1: 30.1 }, false],
  [{ regime: "volatile", atrD1: 20 }, false],
  [{ regime: "ranging" }, false],
  [{ atrD1: 20 }, false],
])("every condition must be known to hold: %j", (conditions, expected) => {
  expect(isTriggered({ trigger: '{"regime":"ranging","atr_d1_min":0,"atr_d1_max":30}' }, conditions)).toBe(expected);
});

test.each([
  [{ trigger: "when it ranges" }, "trigger: expected JSON text"],
  [{ action: "[1]" }, "action: expected JSON text"],
  [{ trigger: '{"atr_d1_min":"high"}' }, "trigger.atr_d1_min"],
  [{ trigger: '{"atr_d1_min":2,"atr_d1_max":1}' }, "never trigger"],
  [{ action: `{"a":${"[".repeat(900)}${"]".repeat(900)}}` }, "nested"],
  [{ expiryDays: 0 }, "expiryDays"],
])("a faulty plan is refused by its field (%#)", (fields, words) => {
  expect(() => plan(fields)).toThrow(words);
});

test("plans come by priority, and end when cancelled or exactly at their expiry", async () => {
  const { gate, clock, events } = await openTestDesk();
  const ids = async () => (await checkPlans(gate, AGENT, ACCOUNT, {})).map(({ id }) => id);
  const long = await createPlan(gate, AGENT, plan());
  const brief = await createPlan(gate, AGENT, plan({ expiryDays: 1, priority: 0.9 }));

  clock.advanceMs(DAY_MS - 1);
  expect(await ids()).toEqual([brief.id, long.id]);
  clock.advanceMs(1);
  expect(await ids()).toEqual([long.id]);
  await cancelPlan(gate, AGENT, { account: ACCOUNT, id: long.id });
  await cancelPlan(gate, AGENT, { account: ACCOUNT, id: long.id });
  expect(await ids()).toEqual([]);
  expect(await events("plan.cancelled")).toHaveLength(1);
  await expect(cancelPlan(gate, AGENT, { account: ACCOUNT, id: "none" })).rejects.toMatchObject({ code: "not_found" });
  await expect(checkPlans(gate, { ...AGENT, accounts: ["B"] }, ACCOUNT, {})).rejects.toMatchObject({ code: "forbidden" });
});

test("two processes cannot pass the cap together", async () => {
  const desk = await openTestDesk();
  const other = await desk.openAnother();
  for (let count = 1; count < MAX_ACTIVE_PLANS; count++) await createPlan(desk.gate, AGENT, plan());
  const results = await Promise.allSettled([desk, other].map(({ gate }) => createPlan(gate, AGENT, plan())));

  expect(results.filter(({ status }) => status === "rejected")).toMatchObject([{ reason: { code: "too_large" } }]);
  expect(await desk.events("plan.created")).toHaveLength(MAX_ACTIVE_PLANS);
});
