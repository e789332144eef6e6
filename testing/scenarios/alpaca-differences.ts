import { readScenarios, type Scenario } from "@/lib/features/fixtures/scenarios/scenario-file";

/** By step number: what to expect in place of the step's own `expect`. `afterwards` adds steps that show how it ends. */
type Expected = Record<number, Record<string, unknown>> & { afterwards?: object[] };

interface Difference {
  /** The rule of Alpaca's that causes it. */
  why: string;
  /** By scenario title. */
  expected: Record<string, Expected>;
}

const NOTHING_TO_CLOSE = { verdict: "rejected", codes: ["no_position"] };

const AFTER_GRACE = [{ wait: 30 }, { sync: {} }];

const ALPACA_DIFFERENCES: Difference[] = [
  {
    why: "A stock's fee is an activity of its own, so it shows in cash and not on the order (docs/account-activities).",
    expected: {
      "Post-settlement feedback": {
        8: { order: { status: "cancelled", filledQty: 4, fee: 0 }, settled: { cash: 1601.6, positions: { X: 4 } } },
      },
      "Unresolved orders": {
        11: { order: { status: "filled", filledQty: 10, fee: 0 }, settled: { cash: 8999, positions: { X: 10 } } },
      },
      "The fee needs capital too": {
        2: { verdict: "resized", codes: ["insufficient_capital"], order: { qty: 9, fee: 0 }, settled: { cash: 99.1 } },
      },
    },
  },
  {
    why: "Only crypto pays a fee in the asset (docs/crypto-fees).",
    expected: {
      "A fee taken in the asset leaves less to sell": {
        2: { status: "ready", positions: { X: 0.79 } },
        3: { verdict: "allowed", order: { qty: 0.79 }, settled: { cash: 1000, positions: {} } },
      },
    },
  },
  {
    why: "A stock's step is 1 or 0.000000001, never 0.01 (docs/fractional-trading).",
    expected: {
      "Sizes are exact decimals": {
        2: { verdict: "allowed", settled: { cash: 0.5, positions: { X: 0.285 } } },
        3: { verdict: "resized", order: { qty: 0.005 }, settled: { cash: 0, positions: { X: 0.29 } } },
      },
    },
  },
  {
    why: "Cancelling one leg cancels the other (docs/orders-at-alpaca), so the gate keeps the target, which then fills.",
    expected: {
      "A cancelled target does not fill later": {
        3: { verdict: "rejected", codes: ["protective_stop"] },
        6: { cash: 1100, positions: {} },
      },
    },
  },
  {
    why: "Alpaca refuses a sale of more than a long position holds.",
    expected: {
      "A flip is sized by the position that it leaves": {
        3: { verdict: "allowed", order: { status: "refused" } },
        4: { positions: { X: 10 }, holdings: ["X"], cooldowns: [], cash: 10000, available: 10000 },
      },
    },
  },
  {
    why: "Orders have no reduce-only flag, so a close is never sized from an unknown entry, and waits for an unknown sale.",
    expected: {
      "Closing an unknown entry starts the cooldown from the sale": {
        5: NOTHING_TO_CLOSE,
        10: { positions: { X: 10 }, holdings: ["X"], cooldowns: [] },
      },
      "An unknown entry can be closed in parts": { 5: NOTHING_TO_CLOSE, 6: NOTHING_TO_CLOSE },
      "Closing part of an unknown entry is no exit": {
        5: { order: { qty: 10, status: "filled" } },
        8: { positions: { X: 10 }, holdings: ["X"], cooldowns: ["X"] },
      },
      "A flip that was lost does not block the close": {
        4: { verdict: "allowed", order: { qty: 10, status: "pending" } },
        5: { positions: { X: 10 }, orders: 0 },
        afterwards: [...AFTER_GRACE, ...AFTER_GRACE, ...AFTER_GRACE, { ledger: {}, expect: { positions: {}, orders: 1 } }],
      },
    },
  },
  {
    why: "Orders have no reduce-only flag (reference/postorder) and balances no date, so the close waits until they are believed.",
    expected: {
      "A position that came back without a fill can be closed at once": {
        6: { positions: { X: 5 }, cash: 1500 },
        afterwards: [{ wait: 600 }, { sync: {} }, ...AFTER_GRACE, { ledger: {}, expect: { positions: {}, cash: 2000 } }],
      },
    },
  },
  {
    why: "A FILL has no field that says who caused it (docs/account-activities), so a forced sale is an outside trade.",
    expected: {
      "After the broker forces a sale, buying it back waits for a person": {
        2: { breaks: [] },
        4: { verdict: "allowed", settled: { cash: 100, positions: { X: 400 } } },
        7: { verdict: "rejected", codes: { has: ["insufficient_capital"] } },
      },
    },
  },
  {
    why: "Balances carry no date, so a frozen one is never stale, and an operator's word decides whether it lags.",
    expected: {
      "A lagging view cannot be accepted, and does not stop a close": {
        6: { adopted: ["X"] },
        8: NOTHING_TO_CLOSE,
        11: { status: "unavailable", codes: ["portfolio_unreconciled"] },
        afterwards: [...AFTER_GRACE, { snapshot: {}, expect: { status: "ready", positions: { X: 3 }, cash: 9700 } }],
      },
      "A balance that is missing or old is not a balance": { 6: { verdict: "allowed", settled: null } },
      "An age exactly at its limit passes": { 13: { codes: ["quote_stale"] } },
    },
  },
];

/** By scenario title. */
export const EXPECTED_AT_ALPACA = new Map(ALPACA_DIFFERENCES.flatMap(({ expected }) => Object.entries(expected)));

export function withAlpacaExpectations(scenario: Scenario): Scenario {
  const { title, accounts, steps } = scenario;
  const expected = EXPECTED_AT_ALPACA.get(title) ?? {};
  const added =
    expected.afterwards && readScenarios(JSON.stringify({ title, accounts, steps: expected.afterwards }), "afterwards");
  const restated = steps.map((step, index) => ({ ...step, expect: expected[index + 1] ?? step.expect }));
  return { ...scenario, steps: [...restated, ...(added?.[0]?.steps ?? [])] };
}
