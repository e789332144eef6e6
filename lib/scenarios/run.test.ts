import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadDecisionRecord } from "@/db/decision-record";
import { openDatabase } from "@/db/open";
import { loadScenarioFiles, packagedFixtures, runScenarioFiles } from "./run";
import { runScenario } from "./run-scenario";
import { readScenarios } from "./scenario-file";

const HEAD =
  "title: T\nsymbols: { X: { bid: 1, ask: 1 } }\naccounts: { A: { cash: 10, mandate: { symbols: [X], maxPositionQty: 1 } } }\nsteps:\n";
const read = (...steps) => readScenarios(HEAD + steps.map((step) => `  - ${step}\n`).join(""), "s.yaml")[0];

describe("the packaged scenarios", async () => {
  it.each(await loadScenarioFiles([]))("$title", async (scenario) => {
    expect((await runScenario(scenario)).failures.map(({ message }) => message)).toEqual([]);
  });
});

it("names the step, the expected and the actual value of a wrong expectation", async () => {
  const { passed, failures } = await runScenario(read("wait: 1", "{ ledger: {}, expect: { cash: 11 } }"));
  expect(passed).toBe(false);
  expect(failures.map(({ message }) => message)).toEqual([
    's.yaml, line 6: "T", step 2 (ledger): cash: expected 11, actual "10"',
  ]);
});

it("fails a step whose error was not expected", async () => {
  const missing = "decision: { requestId: r1 }";
  const { steps } = await runScenario(
    read(
      missing,
      `{ ${missing}, expect: { order: null } }`,
      `{ ${missing}, times: 2 }`,
      `{ ${missing}, expect: { error: not_found } }`,
    ),
  );
  expect(steps.map(({ passed }) => passed)).toEqual([false, false, false, true]);
});

it("takes a limit out of the mandate when it is set to null", async () => {
  const { steps } = await runScenario(read("mandate: { set: { maxPositionQty: null } }", "snapshot:"));
  expect(steps[1].actual.capacity.X.buy).toBe("10");
});

it("keeps the traces, across real restarts, when given a directory", async () => {
  const directory = mkdtempSync(join(tmpdir(), "scenarios-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const { failed, results } = await runScenarioFiles([join(packagedFixtures(), "gate", "unresolved-orders.yaml")], { directory });
  expect(failed).toBe(0);
  const db = await openDatabase(results[0].location, { readOnly: true });
  const record = await loadDecisionRecord(db, results[0].steps[2].decisionIds[0]);
  db.close();
  expect(record.order.status).toBe("filled");
});

it.each([
  ["{ ledger: {}, expcet: {} }", "s.yaml, line 5: steps.0.expcet: unknown key"],
  ["propose: { requestId: r, action: { type: close, symbol: X, qyt: 1 } }", "line 5: steps.0.propose.action.qyt: unknown key"],
  ["mandate: { set: { maxDailyLos: null } }", "steps.0.mandate.set.maxDailyLos: unknown key"],
  ["ledger: { account: B }", "the scenario has no account B"],
  ["fill: { symbol: X, qty: 1, price: 1 }", "give either requestId, or symbol and side"],
  ["remember: { id: m, kind: lesson, source: s, text: t, snapshotId: s1 }", "remember.snapshotId: write snapshot"],
  ["claims: { parentRequest: p, items: [{ id: c, basis: size, source: s, text: t, acount: A }] }", "items.0.acount: unknown key"],
  ["{ ledger: {}, sync: {} }", "a second step beside ledger"],
  ["{ sync: {}, times: 1001 }", "above the limit of 1000"],
])("refuses the step %s before anything runs", (step, message) => {
  expect(() => read(step)).toThrow(message);
});

it("refuses a path that does not exist", async () => {
  await expect(runScenarioFiles(["missing.yaml"])).rejects.toMatchObject({
    code: "invalid_input",
    message: "missing.yaml: no such file or directory.",
  });
});
