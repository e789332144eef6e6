// @module-tag slow
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runScenario } from "@/lib/features/fixtures/scenarios/run-scenario";
import { readScenarios } from "@/lib/features/fixtures/scenarios/scenario-file";
import { simulate } from "./simulate";

test.each([1, 2, 3])(
  "seed %i breaks no invariant, in a run that trades",
  async (seed) => {
    const { violation, played, events } = await simulate(seed, 500);

    expect(violation).toBeNull();
    expect(played).toHaveLength(500);
    expect(events["fill.booked"]).toBeGreaterThan(0);
  },
  60_000,
);

test("a seed gives the same log every time, and another seed another", async () => {
  const hashes = [];
  for (const seed of [4, 4, 5]) hashes.push((await simulate(seed, 150)).hash);

  expect(hashes[1]).toBe(hashes[0]);
  expect(hashes[2]).not.toBe(hashes[0]);
});

test.each(["checker", "entry-check", "script"])("%s takes only types from the product", (name) => {
  const source = readFileSync(new URL(`./${name}.ts`, import.meta.url), "utf8");

  expect(source).not.toMatch(/^import (?!type)[^;]*from "(@|\.\.)\//m);
});

const FAULTS = `
symbols: { X: { bid: 10, ask: 10 } }
accounts: { A: { cash: 100, mandate: { symbols: [X] } } }
steps:
  - snapshot: {}
`;
const BUY = "propose: { requestId: r1, action: { type: order, symbol: X, side: buy, qty: 2 } }";
const OUTSIDE = "fill: { symbol: X, side: buy, qty: 1, price: 10 }";

test.each([
  [
    "a crash before the send",
    [
      "crash: { at: 4 }",
      `${BUY}, expect: { crashed: true }`,
      "ledger: {}, expect: { orders: 0 }",
      `${BUY}, expect: { order: { status: pending } }`,
    ],
  ],
  [
    "a crash after the send",
    [
      "crash: { at: 6 }",
      `${BUY}, expect: { crashed: true }`,
      "sync: {}",
      `${BUY}, expect: { order: { status: filled } }`,
      "ledger: {}, expect: { orders: 1 }",
    ],
  ],
  ["late fills", ["wire: { fills: late }", OUTSIDE, "snapshot: {}, expect: { codes: [portfolio_unreconciled], positions: {} }"]],
  ["reordered fills", ["wire: { fills: newest_first }", `${OUTSIDE}, times: 2`, "snapshot: {}, expect: { positions: { X: 1 } }"]],
  ["a torn read", ["wire: { tear: portfolio }", OUTSIDE, "snapshot: {}, expect: { status: ready, positions: { X: 1 } }"]],
  ["failed reads", ["wire: { reads: down }", "snapshot: {}, expect: { status: unavailable }"]],
])("a scenario can stage %s", async (title, steps) => {
  const [scenario] = readScenarios(`title: ${title}${FAULTS}${steps.map((step) => `  - { ${step} }`).join("\n")}`, "faults.yaml");

  expect((await runScenario(scenario)).failures).toEqual([]);
});
