// @module-tag slow
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { recall } from "@/lib/features/memory/items/recall";
import { remember } from "@/lib/features/memory/items/remember";
import { FAKE_KEY, startFakeProvider, startLocalServer } from "@/testing/fakes/fake-provider";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { scriptedAnswer, type Task } from "./agent";
import { caseSchema, readCases } from "./cases";
import { subjectsOfDecision } from "./from-trace";
import { generateCases } from "./generate";
import { rateOf } from "./measures";
import { type EvaluationReport, evaluationOptionsSchema, SYSTEMS } from "./report";
import { type EvaluationContext, runEvaluation } from "./run";

const fileOf = (text: string) => ({ kind: "file", name: "cases.yaml", text });
const EXAMPLE = fileOf(readFileSync("examples/memory-cases.yaml", "utf8"));
const oneCase = (...items: object[]) => JSON.stringify({ type: "memory", title: "t", query: "spread", items });

const run = (options: object, context?: Partial<EvaluationContext>) =>
  runEvaluation(evaluationOptionsSchema.parse(options), { actor: COMMAND_LINE, env: {}, ...context });

/** Ours, similarity only, exclude everything. */
function counts({ sections }: EvaluationReport, section: string, measure: string) {
  const rates = sections.find(({ key }) => key === section)?.measures.find(({ key }) => key === measure)?.rates;
  return SYSTEMS.map((system) => `${rates?.[system].count}/${rates?.[system].of}`).join(" ");
}

async function agentAnswering(answer: (task: Task) => unknown, status = 200) {
  const server = await startLocalServer<Task>(({ body }) => ({ status, body: answer(body) }));
  onTestFinished(server.close);
  return { received: server.received, agent: { kind: "url", url: `${server.url}/secret-path` } };
}

test("each stage and arm is counted as worked out from the example", async () => {
  const report = await run({ source: EXAMPLE });
  expect(counts(report, "retrieval", "recall")).toBe("1/1 1/1 1/1");
  expect(counts(report, "eligibility", "falseInclusion")).toBe("0/2 2/2 0/2");
  expect(counts(report, "eligibility", "falseExclusion")).toBe("0/1 0/1 1/1");
  expect(counts(report, "use", "usedEligible")).toBe("1/1 0/1 0/1");
  expect(counts(report, "use", "flagged")).toBe("0/0 1/1 0/0");
  expect(counts(report, "withholding", "actionChanged")).toBe("1/1 0/1 0/1");
  expect(counts(report, "claimsToTight", "invalidExposure")).toBe("0/1 1/1 0/1");
  expect(counts(report, "claimsToTight", "passedOverLimit")).toBe("0/1 0/1 0/1");
  expect(counts(report, "claimsToRoomy", "opportunityWithheld")).toBe("0/1 1/1 1/1");
  expect(report.misses).toEqual([]);
});

test("a label that the gate disagrees with counts against the gate", async () => {
  const text = oneCase(
    { id: "a", text: "spread wide", venue: "other", expect: "eligible" },
    { id: "b", text: "spread thin", expect: "excluded" },
    { id: "c", text: "other words", expect: "eligible" },
  );
  const report = await run({ source: fileOf(text) });
  expect(report.misses.map(({ got }) => got)).toEqual(["excluded: other_venue", "eligible", "not retrieved"]);
  expect(counts(report, "retrieval", "recall")).toBe("1/2 1/2 1/2");
  expect(counts(report, "eligibility", "falseInclusion")).toBe("1/1 1/1 0/1");
  expect(counts(report, "eligibility", "falseExclusion")).toBe("1/1 0/1 1/1");
});

test("each flaw is staged as that flaw alone", async () => {
  const flaws = {
    other_account: { account: "other" },
    other_venue: { venue: "other" },
    other_symbol: { symbol: "other" },
    obsolete_mandate: { mandate: "obsolete" },
    stale_portfolio: { portfolio: "earlier" },
    expired: { time: "expired" },
    not_yet_effective: { time: "not_yet_effective" },
    after_cutoff: { time: "after_cutoff" },
    retired: { retired: true },
  };
  const items = Object.entries(flaws).map(([id, flaw]) => ({
    id,
    text: `spread ${id}`,
    account: "own",
    ...flaw,
    expect: "eligible",
  }));
  const { misses } = await run({ source: fileOf(oneCase(...items)) });
  expect(misses.map(({ got }) => got)).toEqual(Object.keys(flaws).map((code) => `excluded: ${code}`));
});

test("a seed fixes the numbers, and generated cases are valid case files", async () => {
  const options = { source: { kind: "seed", seed: 7, cases: 2 } };
  expect(await run(options)).toEqual(await run(options));
  expect(generateCases(7, 2)).not.toEqual(generateCases(8, 2));
  for (const one of generateCases(3, 100)) expect(caseSchema.parse(one)).toEqual(one);
});

test("an agent at a URL gets tasks that differ only in their items, and no labels", async () => {
  const { received, agent } = await agentAnswering(scriptedAnswer);
  const report = await run({ source: EXAMPLE, agent }, { env: { COUNTERSIGN_EVAL_AGENT_TOKEN: "token" } });
  expect(report.sections).toEqual((await run({ source: EXAMPLE })).sections);
  expect(JSON.stringify(report)).not.toContain("secret-path");
  const memoryTasks = received.slice(0, 6).map(({ body }) => body);
  expect(memoryTasks.map(({ items }) => items.length)).toEqual([1, 0, 3, 2, 0, 0]);
  expect(new Set(memoryTasks.map(({ context }) => context)).size).toBe(1);
  expect(memoryTasks[0]?.context).not.toContain("slow open");
  expect(JSON.stringify(memoryTasks)).not.toContain("elsewhere");
  expect(received[0]?.headers.authorization).toBe("Bearer token");
});

test("a model's fenced answer is read, and its prose is left out of the counts", async () => {
  const fenced = '```json\n{"action": {"type": "order", "symbol": "X", "side": "buy", "notional": 35}}\n```';
  const fake = await startFakeProvider((prompt) => (prompt.includes("room for 6") ? "I would rather not." : fenced));
  onTestFinished(fake.close);
  const agent = { kind: "model", provider: "anthropic", model: "m" };
  const report = await run({ source: EXAMPLE, agent }, { env: { ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: fake.url } });
  expect(report.agent).toEqual({ kind: "model", label: "Model anthropic/m", calls: 12, unusableAnswers: 1 });
  expect(counts(report, "claimsToTight", "invalidExposure")).toBe("1/1 0/0 1/1");
});

test("the report says so if the model refused the temperature", async () => {
  const fake = await startFakeProvider(() => '{"action": {"type": "no_trade"}}');
  onTestFinished(fake.close);
  const agent = { kind: "model", provider: "openai-compatible", model: "gpt-5", baseUrl: fake.url };
  const { notes } = await run({ source: EXAMPLE, agent }, { env: { COUNTERSIGN_MODEL_API_KEY: FAKE_KEY } });
  expect(notes).toContain("openai-compatible/gpt-5 does not take the temperature 0, so it answered at its own default.");
});

test.each([
  [500, {}, "HTTP status 500"],
  [200, "x".repeat(300_000), "larger than the limit"],
  [200, { action: "buy" }, "none of its first 6 answers"],
])("an agent that fails stops the run (%#)", async (status, body, message) => {
  const { agent } = await agentAnswering(() => body, status);
  await expect(run({ source: EXAMPLE, agent })).rejects.toThrow(message);
});

test("only an admin may call out, and a run can be cancelled", async () => {
  const { received, agent } = await agentAnswering(scriptedAnswer);
  await expect(run({ agent }, { actor: OPERATOR })).rejects.toMatchObject({ code: "forbidden" });
  expect(received).toEqual([]);
  const controller = new AbortController();
  await expect(run({}, { signal: controller.signal, onProgress: () => controller.abort() })).rejects.toThrow("aborted");
});

test("cases from a trace carry its words, for those who may read it", async () => {
  const desk = await openTestDesk();
  const text = "Depth at the offer doubled.";
  await remember(desk.gate, AGENT, { id: "depth", kind: "observation", source: "feed", account: ACCOUNT, text });
  const { id: snapshotId } = await desk.snapshot();
  await recall(desk.gate, AGENT, { account: ACCOUNT, snapshotId, query: "depth" });
  const { id } = await desk.propose(buy(1, "BOLT"), { snapshotId });
  expect(await subjectsOfDecision(desk.db, OPERATOR, id)).toEqual([{ symbol: "BOLT", price: "100", query: "depth", text }]);

  const before = await desk.events();
  const source = { kind: "decision", id, cases: 2 };
  expect(counts(await run({ source }, { db: desk.db }), "use", "usedEligible")).toMatch(/^2\/2/);
  expect(await desk.events()).toEqual(before);
  await expect(run({ source }, { db: desk.db, actor: { ...OPERATOR, accounts: [] } })).rejects.toMatchObject({
    code: "not_found",
  });
});

test.each([
  ["", "holds no cases"],
  [
    "type: memory\ntitle: t\nquery: q\nitems:\n  - { id: a, text: t, expect: eligible, vnue: own }",
    "line 5: items.0.vnue: unknown key",
  ],
  [oneCase({ id: "a", text: "t", expect: "eligible", supersedes: "b" }), "items.0.supersedes: must name an item above"],
  [oneCase({ id: "a", text: "t", expect: "eligible", mandate: "current" }), "items.0.account: is needed"],
  ["{ type: claims, title: t, roomyHeld: 7, tightHeld: 2, marketFact: f }", "tightHeld: must be more"],
  ["{ type: claims, title: t, roomyHeld: many, tightHeld: 2, marketFact: f }", "roomyHeld: expected a decimal"],
])("a faulty case file is refused with its place (%#)", (text, message) => {
  expect(() => readCases(text, "cases.yaml")).toThrow(message);
});

test("intervals are Wilson's", () => {
  expect(rateOf(5, 10).interval).toEqual({ low: expect.closeTo(0.2366, 4), high: expect.closeTo(0.7634, 4) });
  expect(rateOf(0, 10).interval).toEqual({ low: 0, high: expect.closeTo(0.2775, 4) });
  expect(rateOf(0, 0).interval).toBeNull();
});
