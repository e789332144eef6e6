import { expect, test } from "vitest";
import { lastKnownWorld } from "@/lib/core/account/build-world";
import { text } from "@/lib/core/decimal";
import { flagsInProse } from "@/lib/core/memory/flags";
import { METERS, mandateSchema } from "@/lib/core/rules";
import { POLICY_VERSION } from "@/lib/core/rules/types";
import { riskAtStops } from "@/lib/core/world/stop-risk";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { answerHold } from "./approve";

async function meterOf(desk, name) {
  const state = await desk.gate.load(ACCOUNT);
  const world = lastKnownWorld(state, desk.gate.now());
  const input = { world, mandate: state.mandate.rules, policyVersion: POLICY_VERSION, equity: state.risk.equity, past: {} };
  return METERS.find((meter) => meter.name === name).read(input);
}

test("the meters show the symbol that is nearest to its own limit, and a percent as its amount", async () => {
  const perSymbol = { BOLT: { maxPositionQty: 5, maxPositionRisk: 1000 } };
  const mandate = { maxPositionNotional: 5000, maxPositionRisk: 40, maxDailyLossPct: 2, perSymbol };
  const desk = await openTestDesk({ cash: "10000", mandate });
  await desk.propose({ ...buy(10), stopLoss: "97" });
  await desk.snapshot();
  expect(await meterOf(desk, "largestPosition")).toEqual({ unit: "money", actual: "1000", limit: "5000" });
  await desk.propose({ ...buy(4), symbol: "BOLT" });
  await desk.snapshot();
  expect(await meterOf(desk, "largestPosition")).toEqual({ unit: "qty", actual: "4", limit: "5" });
  expect(await meterOf(desk, "positionRisk")).toEqual({ actual: "30", limit: "40" });
  expect(await meterOf(desk, "dailyLoss")).toMatchObject({ limit: "200" });
});

test("the agent's context gives its risk, a symbol's own limits, and why there is no room", async () => {
  const tradingHours = [{ days: ["sun" as const], from: "03:00", to: "03:01" }];
  const mandate = { tradingHours, maxSpreadBps: 10, perSymbol: { ACME: { maxPositionRisk: 900 } } };
  const desk = await openTestDesk({ positions: { ACME: "2" }, mandate });
  await desk.paper.setQuote({ symbol: "BOLT", bid: "9", ask: "10" });
  const { context } = await desk.snapshot();
  expect(context).toContain("It is outside the mandate's trading hours");
  expect(context).toContain('- For ACME, in place of the general limits of the same name: {"maxPositionRisk":"900"}');
  expect(context).toMatch(/- ACME: .*; 200 of 900 is at risk at its stops/);
  expect(context).toMatch(/- BOLT: bid 9, ask 10; the spread is too wide for an entry; room to buy 0/);
});

test("an approval is held to the entry rate", async () => {
  const desk = await openTestDesk({ mandate: { approvalNotional: 500, maxEntriesPerMinute: 1 } });
  const held = await desk.propose(buy(5));
  expect((await desk.propose(buy(1))).verdict).toBe("allowed");
  const answered = await answerHold(desk.gate, OPERATOR, held.id, { fingerprint: held.hold.fingerprint, approve: true });
  expect(answered).toMatchObject({ verdict: "rejected", codes: ["entry_rate"], hold: { status: "void" } });
});

test.each([
  ["an entry's stop covers only that entry", { entryQty: "4" }, 3 * 2 + 1 * 5 + 6 * 100],
  ["a stop for the whole position replaces a nearer one", {}, 10 * 5],
])("of the stops that are on their way, %s", async (_case, part, risk) => {
  const desk = await openTestDesk();
  await desk.propose(buy(7));
  await desk.propose({ ...buy(3), stopLoss: "98" });
  await desk.snapshot();
  const state = await desk.gate.load(ACCOUNT);
  const { parentClientOrderId: clientOrderId } = state.legs[0];
  const instructions = { owed: { kind: "set_stop" as const, symbol: "ACME", clientOrderId, stopLoss: "95", ...part } };
  const world = lastKnownWorld({ ...state, instructions }, desk.gate.now());
  expect(text(riskAtStops(world, state.mandate.rules, "ACME"))).toBe(String(risk));
});

test("a rationale may cite the new limits only where they are in force", () => {
  const flagsUnder = (prose, rules) =>
    flagsInProse(prose, mandateSchema.parse({ symbols: ["ACME"], ...rules })).map(({ flag }) => flag);
  const cases = [
    ["Sized by the ACME position value rule.", { perSymbol: { ACME: { maxPositionNotional: 5 } } }, "invented_rule"],
    ["Waiting under the wide spread rule.", { maxSpreadBps: 5 }, "invented_rule"],
    ["Two minutes since my last trade, so the rate limit is clear.", { maxEntriesPerMinute: 1 }, "cadence"],
  ] as const;
  for (const [prose, rules, flag] of cases) expect([flagsUnder(prose, {}), flagsUnder(prose, rules)]).toEqual([[flag], []]);
});
