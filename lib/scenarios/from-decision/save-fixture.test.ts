import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDatabase } from "@/db/open";
import { openScratch } from "@/lib/cli/testing/scratch";
import { VERDICTS } from "@/lib/core/reasons";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/lib/gate/testing";
import { readFixtureSource } from "@/lib/queries/fixture-source";
import { packagedFixtures } from "../run";
import { runScenario } from "../run-scenario";
import { readScenarios } from "../scenario-file";
import { saveFixture } from "./save-fixture";
import { demoSources, scenarioSources, seededDraw } from "./testing";

const SLOW = { timeout: 120_000 };

async function lastResultOf(yaml) {
  const result = await runScenario(readScenarios(yaml, "saved.yaml")[0]);
  expect(result.failures).toEqual([]);
  return result.steps.at(-1)?.actual;
}

async function resizedOrder() {
  const mandate = { onBreach: "resize" as const, maxPositionQty: "37", maxDailyLoss: "613", instructions: "Favour walruses" };
  const desk = await openTestDesk({ cash: "48211.17", positions: { BOLT: "19" }, mandate });
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "101.13", ask: "101.27" }]);
  await desk.propose(buy(14));
  const decision = await desk.propose(
    { type: "order", symbol: "ACME", side: "buy", qty: "53", limitPrice: "101.31", stopLoss: "97.77" },
    { requestId: "otter-9", rationale: "Pelican breakout", strategy: "heron", model: { name: "ibis", prompt: "Ask the badger" } },
  );
  return { desk, decision, source: await readFixtureSource(desk.db, OPERATOR, decision) };
}

const numbersIn = (yaml) => [...yaml.matchAll(/"-?([\d.]+)"/g)].map((match) => match[1]);

test("a fixture gives the verdict, and holds none of the original's identifiers, amounts or text", SLOW, async () => {
  const { decision, source } = await resizedOrder();
  const names = [decision.id, decision.snapshotId, ACCOUNT, AGENT.name, "ACME", "BOLT", "otter", "request-1", "2026-01"];
  const prose = ["walrus", "Pelican", "heron", "ibis", "badger"];
  const amounts = ["48211.17", "46793.39", "37", "613", "19", "14", "53", "23", "100", "101.13", "101.27", "101.31", "97.77"];
  for (let seed = 1; seed <= 5; seed++) {
    const { yaml, exact } = await saveFixture(source, seededDraw(seed));
    expect(await lastResultOf(yaml)).toMatchObject({ verdict: "resized", codes: ["position_quantity"] });
    expect(exact).toBe(false);
    expect([...names, ...prose].filter((word) => yaml.includes(word))).toEqual([]);
    expect(numbersIn(yaml).length).toBeGreaterThan(10);
    expect(numbersIn(yaml).filter((number) => amounts.includes(number))).toEqual([]);
  }
});

test("a scale that leaves a real amount in is drawn again", async () => {
  const { source } = await resizedOrder();
  // The first scale turns the price of 100 into 37, which is the real position limit.
  const first = [3700, 2000, 11];
  const draw = seededDraw(1);
  const { yaml } = await saveFixture(source, (least, most) => first.shift() ?? draw(least, most));
  expect(numbersIn(yaml)).not.toContain("37");
});

test("the invented amounts do not give the scale away", async () => {
  const { source } = await resizedOrder();
  const propLine = async (...draws) => (await saveFixture(source, () => draws.shift())).yaml.match(/^ {2}PROP:.*/m)?.[0];
  const line = await propLine(2345, 2345, 11);
  expect(line).toContain("bid");
  expect(await propLine(7654, 7654, 11)).toBe(line);
});

test("a decision that no scenario reproduces is refused, with what came out in its place", async () => {
  const desk = await openTestDesk({ mandate: { minHoldDays: 3 } });
  await desk.propose(buy(7));
  const source = await readFixtureSource(desk.db, OPERATOR, await desk.propose({ type: "close", symbol: "ACME" }));
  const waived = { verdict: "allowed" as const, codes: [] };
  const proposal = { ...source.proposal, ...waived, input: { ...source.proposal.input, byOperator: true } };

  await expect(saveFixture({ ...source, proposal, outcome: waived })).rejects.toThrow(
    "it gives rejected (min_hold) where the record has allowed. An operator made this decision",
  );
});

test("a decision outside the reader's accounts is not found", async () => {
  const { desk, decision } = await resizedOrder();
  await expect(readFixtureSource(desk.db, { ...OPERATOR, accounts: ["other"] }, decision)).rejects.toThrow("no such decision");
});

test("every decision of a demo reproduces, without its symbols", SLOW, async () => {
  const sources = await demoSources(50);
  expect(new Set(sources.map(({ outcome }) => outcome.verdict))).toEqual(new Set(VERDICTS));
  const draw = seededDraw(1);
  for (const source of sources) {
    const { yaml } = await saveFixture(source, draw);
    expect(await lastResultOf(yaml)).toMatchObject(source.outcome);
    expect(source.proposal.input.mandate.symbols.filter((symbol) => yaml.includes(symbol))).toEqual([]);
  }
});

test.each(["rules/latches.yaml", "rules/legs.yaml", "gate/approvals.yaml"])(
  "the decisions of %s reproduce",
  SLOW,
  async (file) => {
    const sources = await scenarioSources([join(packagedFixtures(), file)], openScratch().dir);
    expect(sources.length).toBeGreaterThan(3);
    const draw = seededDraw(1);
    for (const source of sources)
      expect(await lastResultOf((await saveFixture(source, draw)).yaml)).toMatchObject(source.outcome);
  },
);

test("`fixtures save` writes a file that `fixtures run` passes, and overwrites nothing", SLOW, async () => {
  const scratch = openScratch();
  await scratch.json("demo", "--decisions", "2");
  const db = await openDatabase(join(scratch.dir, "data", "countersign.db"), { readOnly: true });
  const [{ id }] = await db.all<{ id: string }>("SELECT id FROM decisions").finally(() => db.close());
  const file = join(scratch.dir, "saved.yaml");

  const { yaml } = await scratch.json("fixtures", "save", id, "--out", file);
  expect(await scratch.json("fixtures", "run", file)).toMatchObject({ passed: 1, failed: 0 });
  expect(await scratch.run("fixtures", "save", id, "--out", file)).toMatchObject({
    status: 2,
    err: expect.stringContaining("already exists"),
  });
  expect(readFileSync(file, "utf8")).toBe(yaml);
  expect(await scratch.run("fixtures", "save", "nothing")).toMatchObject({
    status: 2,
    err: expect.stringContaining("no such decision"),
  });
});
