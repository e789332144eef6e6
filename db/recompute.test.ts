import { copyFileSync } from "node:fs";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { POLICY_VERSION } from "@/lib/core/rules/types";
import { temporaryPath } from "@/testing/support/database";
import { buy, openTestDesk } from "@/testing/support/desk";
import { loadDecisionRecord } from "./decision-record";
import { findEvents } from "./log";
import { openDatabase } from "./open";
import { recomputeDecision } from "./recompute";

// These tests run as the next release might: with one more policy version, in which one rule begins, one has ended and one
// has changed, and with two checks in other words.

// Test files share their modules, so these are loaded afresh, and dropped afterwards.
vi.hoisted(() => vi.resetModules());
afterAll(() => {
  vi.doUnmock("@/lib/core/rules/types");
  vi.doUnmock("@/lib/core/rules/freshness");
  vi.resetModules();
});

vi.mock("@/lib/core/rules/types", async (original) => {
  const types = await original();
  const next = types.POLICY_VERSION + 1;
  return { ...types, POLICY_VERSIONS: [...types.POLICY_VERSIONS, next], POLICY_VERSION: next };
});

vi.mock("@/lib/core/rules/freshness", async (original) => {
  const freshness = await original();
  const { POLICY_VERSION: next } = await import("@/lib/core/rules/types");
  const { snapshot_expired: expired, mandate_changed: changed } = freshness.SNAPSHOT_RULES;
  const { order_unresolved: unresolved, venue_unavailable: unavailable } = freshness.STATE_RULES;
  const reworded = (found) =>
    found && { ...found, actual: `it was ${found.actual}`, limit: found.limit.replace("version ", "no. ") };
  const noBolt = (_, { symbol }) => ({ passed: symbol !== "BOLT", actual: symbol, limit: "not BOLT" });
  const lenient = (moment) => ({ ...unresolved.account(moment), ...(moment.policyVersion >= next && { limit: "1" }) });
  return {
    ...freshness,
    SNAPSHOT_RULES: {
      snapshot_expired: { ...expired, until: next - 1 },
      mandate_changed: { ...changed, entry: (...args) => reworded(changed.entry(...args)) },
      no_bolt: { ...changed, since: next, entry: noBolt },
    },
    STATE_RULES: {
      ...freshness.STATE_RULES,
      order_unresolved: { ...unresolved, account: lenient },
      venue_unavailable: { ...unavailable, account: (moment) => reworded(unavailable.account(moment)) },
    },
  };
});

test("every verdict of format 1 recomputes in a release whose rules and words have changed", async () => {
  const location = temporaryPath();
  copyFileSync(new URL("../testing/formats/1/data/countersign.db", import.meta.url), location);
  const db = await openDatabase(location, { onProgress: () => {} });
  onTestFinished(db.close);
  const results = [];
  for (const { body } of await findEvents(db, { types: ["decision.proposed"] })) {
    results.push(...(await recomputeDecision(db, await loadDecisionRecord(db, body.decisionId))));
  }
  expect(results).toHaveLength(66);
  expect(results.filter(({ agrees }) => !agrees)).toEqual([]);
});

test("a new decision is judged by the new version's rules, records that version, and recomputes under no other", async () => {
  const desk = await openTestDesk();
  const decision = await desk.propose(buy(1, "BOLT"));
  expect(decision).toMatchObject({ verdict: "rejected", codes: ["no_bolt"] });
  expect(decision.checks).toContainEqual({ code: "order_unresolved", passed: true, actual: "0", limit: "1" });
  expect(decision.checks.map(({ code }) => code)).not.toContain("snapshot_expired");

  const record = await loadDecisionRecord(desk.db, decision.id);
  expect(record.judged.policyVersion).toBe(POLICY_VERSION);
  expect(await recomputeDecision(desk.db, record)).toMatchObject([{ agrees: true }]);
  record.judged.policyVersion -= 1;
  const [{ differences }] = await recomputeDecision(desk.db, record);
  expect(differences).toContainEqual({ path: "verdict", recorded: "rejected", recomputed: "allowed" });
});

test.each([0, 1.5, "1", POLICY_VERSION + 1])("policy version %j is reported, and is not run", async (policyVersion) => {
  const desk = await openTestDesk();
  const record = await loadDecisionRecord(desk.db, (await desk.propose(buy(1))).id);
  Object.assign(record.judged, { policyVersion, checks: [] });
  expect(await recomputeDecision(desk.db, record)).toMatchObject([
    { agrees: false, failure: expect.stringContaining(`judged by policy version ${policyVersion}, and`) },
  ]);
});

test.each([
  [{ limit: "between 10 and 500" }, []],
  [{ limit: "10 to 5000" }, ["limit"]],
  [{ limit: "500 to 10" }, ["limit"]],
  [{ limit: "10 or more" }, ["limit"]],
  [{ actual: "-200" }, ["actual"]],
  [{ actual: ".200" }, ["actual"]],
  [{ passed: false }, ["passed"]],
  [{ inSnapshot: true }, ["inSnapshot"]],
])("a stop 200 bps away, within 10 to 500, that is recorded with %j differs in %j", async (forged, fields) => {
  const desk = await openTestDesk({ mandate: { stopRangeBps: [10, 500] } });
  const record = await loadDecisionRecord(desk.db, (await desk.propose({ ...buy(1), stopLoss: 98 })).id);
  Object.assign(
    record.judged.checks.find(({ code }) => code === "stop_out_of_range"),
    forged,
  );
  const [{ differences }] = await recomputeDecision(desk.db, record);
  expect(differences.map(({ path }) => path)).toEqual(fields.map((field) => `checks.stop_out_of_range.${field}`));
});

test("a forged quantity in the planned order is caught", async () => {
  const desk = await openTestDesk();
  const record = await loadDecisionRecord(desk.db, (await desk.propose(buy(1))).id);
  record.judged.plan.terms.qty = "2";
  expect(await recomputeDecision(desk.db, record)).toMatchObject([
    { agrees: false, differences: [{ path: "plan.terms.qty", recorded: "2", recomputed: "1" }] },
  ]);
});
