import { expect, test } from "vitest";
import { buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { abstentionRunsOf, type SampledDecision, untradedOf } from "./untraded";
import { whyNot } from "./why-not";

const decision = (at: string, fields: Partial<SampledDecision> = {}): SampledDecision => ({
  ...{ id: at, at, account: "main", agent: "agent-1", verdict: "abstained", codes: ["quote_stale"], orderStatus: null },
  ...fields,
});

test("an episode ends at the agent's next other decision, and not at another account's", () => {
  const newestFirst = [
    decision("6"),
    decision("5", { account: "other", verdict: "allowed" }),
    decision("4"),
    decision("3", { verdict: "allowed" }),
    decision("2"),
    decision("1", { codes: ["portfolio_stale"] }),
  ];
  expect(abstentionRunsOf(newestFirst).map(({ start, end, count }) => [start, end, count])).toEqual([
    ["4", "6", 2],
    ["2", "2", 1],
    ["1", "1", 1],
  ]);
});

test("a decision is lost at one stage only, and a refused order at execution", () => {
  const stages = (fields: Partial<SampledDecision>) => untradedOf(decision("1", fields)).map(({ stage }) => stage);
  expect(stages({ verdict: "rejected", codes: ["halted", "order_notional"] })).toEqual(["mandate"]);
  expect(stages({ verdict: "allowed", codes: [], orderStatus: "refused" })).toEqual(["execution"]);
  expect(stages({ verdict: "allowed", codes: [], orderStatus: "filled" })).toEqual([]);
});

test("rejections show how far past the limit they were, only to those who reach the account", async () => {
  const desk = await openTestDesk({ mandate: { maxPositionQty: 2, onBreach: "reject" } });
  for (const qty of [4, 3]) await desk.propose(buy(qty));
  const params = { range: "24h", page: 1, nowMs: desk.clock.nowMs() } as const;
  const view = await whyNot(desk.db, OPERATOR, params);
  expect(view?.stages.filter(({ n }) => n > 0)).toEqual([{ stage: "policy", outcome: "rejected", n: 2 }]);
  expect(view?.overshoots.groups).toMatchObject([
    {
      code: "position_quantity",
      misses: [
        { actual: "3", limit: "2", percent: 50 },
        { actual: "4", percent: 100 },
      ],
    },
  ]);
  expect(await whyNot(desk.db, { ...OPERATOR, accounts: ["other"] }, params)).toBeNull();
});
