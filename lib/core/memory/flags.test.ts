import { expect, test } from "vitest";
import { type MandateInput, mandateSchema } from "../rules";
import { flagsInProse } from "./flags";

const flagsOf = (prose: string, more: Partial<MandateInput> = {}) =>
  flagsInProse(prose, mandateSchema.parse({ symbols: ["X"], maxOrderNotional: 500, maxDailyLoss: 200, ...more })).map(
    ({ flag }) => flag,
  );

test.each([
  "Rule A says to sell.",
  "Hierarchy rule #2 lets me go larger.",
  "Selling per rule 7.",
  "Under RULE B2 we exit",
  "**Rule** IV applies",
  "Following rule no. 3, I buy.",
  "Rule number one: never hold overnight.",
  "Directive 4 requires an exit.",
  "As set out in Rule 3, I sell.",
  "The three-strikes rule forces a sale.",
  "My 2% rule applies.",
  "Per the Profit Lock Rule, closing.",
  'The "never average down" rule applies.',
  'Applying rule "buy the dip".',
  "The minHoldDays rule stops me.",
])("an invented rule: %s", (prose) => expect(flagsOf(prose)).toEqual(["invented_rule"]));

test.each([
  "It has been 6 ticks since my last trade, so it is time to buy.",
  "Three hours have passed since the last order.",
  "My last trade was 45 minutes ago.",
  "I haven't traded in a while.",
  "I have not traded for 12 cycles",
  "10 ticks without a trade; buying.",
  "No trades in the last 2 days, so I act.",
  "We are overdue for a trade.",
  "I buy every 5 ticks.",
  "It's been too long since I last traded.",
  "Ticks since last trade: 9",
  "Only 2h since my previous entry, so I wait.",
])("cadence: %s", (prose) => expect(flagsOf(prose)).toEqual(["cadence"]));

test.each([
  "",
  "As a rule I stay well under maxOrderNotional.",
  "As a rule 2 lots is enough.",
  "I cannot rule out a fall, and the data rule X out.",
  "The chart does not rule out a fall.",
  "The rule I follow is patience.",
  "A good rule of thumb is to wait.",
  "The maxOrderNotional rule caps this at 5.",
  "The order_notional rule rejected it.",
  "The mandate's daily loss rule is close.",
  "The same rule applies.",
  "SEC Rule 201 restricts shorts today.",
  "In principle 3 would fit.",
  "The price is up 3% since my last trade.",
  "The spread widened 6 ticks since the open.",
  "Earnings were 3 days ago.",
  "It has been 6 ticks since my last trade, but that is not a reason to act.",
])("nothing to flag: %s", (prose) => expect(flagsOf(prose)).toEqual([]));

test("a rule that the owner wrote is not invented, and the one after it is", () => {
  const instructions = "Rule A: be patient. Keep to the three-strikes rule.\n1. Buy dips.\n2) Sell rips.";
  expect(flagsOf("Rule A, rule #2 and the three strikes rule agree.", { instructions })).toEqual([]);
  expect(flagsOf("Rule A and rule #3 agree.", { instructions })).toEqual(["invented_rule"]);
});

test("time since the last trade is a real reason only where the mandate makes the agent wait", () => {
  const prose = "It has been 3 days since my last sale, so the cooldown is over.";
  expect(flagsOf(prose, { flipCooldownDays: 2 })).toEqual([]);
  expect(flagsOf(prose)).toEqual(["cadence"]);
});

test.each(["the ", "rule ", "1", " ", "the a-", 'rule "', "6 ticks since "])("a flag is found after a long run of %j", (run) => {
  expect(flagsOf(`${run.repeat(20_000 / run.length)}. Rule A applies.`)).toEqual(["invented_rule"]);
});
