// @module-tag slow
import { expect, test, vi } from "vitest";
import { readContent } from "@/db/contents";
import { findEvents } from "@/db/log";
import { listTrades } from "@/lib/features/history/trades/trade-store";
import { RATE_LIMITED } from "@/testing/fakes/fake-provider";
import { answerOf, inAndOut, NO_TRADE, openReplay } from "@/testing/support/model-replay";
import type { Bars } from "../bars/bar";
import { randomWalk } from "../bars/synthetic";

vi.setConfig({ testTimeout: 60_000 });

const walk = (bars: number) => randomWalk({ seed: 1, bars, symbol: "X" });
const inTurn =
  (...answers: (string | typeof RATE_LIMITED)[]) =>
  () =>
    answers.shift() ?? NO_TRADE;

/** Three flat bars at 100, and then these, as open, high, low and close. */
function drawn(...rows: number[][]): Bars {
  const all = [...Array(3).fill([100, 100, 100, 100]), ...rows];
  const column = (at: number) => Float64Array.from(all, (row) => row[at]);
  return { ...walk(all.length), open: column(0), high: column(1), low: column(2), close: column(3) };
}

test.each([
  ["a long's stop before its target", "buy", 95, 110, [101, 120, 80, 100], [100, 100, 100, 100], "95", "9994"],
  ["a short's stop before its target", "sell", 105, 90, [101, 120, 80, 100], [100, 100, 100, 100], "105", "9996"],
  ["a target at its price, not the high", "buy", 95, 110, [101, 120, 99, 100], [100, 100, 100, 100], "110", "10009"],
  ["a stop that is jumped at the open", "buy", 95, 110, [101, 102, 99, 100], [90, 92, 85, 91], "90", "9989"],
])("enters at the next open, and fills %s", async (_, side, stopLoss, takeProfit, first, second, exitPrice, equity) => {
  const order = answerOf({ type: "order", symbol: "X", side, qty: 1, stopLoss, takeProfit });
  const { run, desk } = await openReplay(drawn(first, second), inTurn(order), { mandate: { symbols: ["X"], allowShort: true } });
  const { arms } = await run();
  expect(await listTrades(desk.db, { account: "replay-r-no-memory" })).toMatchObject([{ entryPrice: "101", exitPrice }]);
  expect(arms[0]?.equity.at(-1)?.value).toBe(equity);
});

test("a model that spends its output on reasoning misses that bar, and the run goes on", async () => {
  const { run } = await openReplay(walk(5), inTurn(), {}, "my-deployment");
  const { errors, calls } = await run();
  expect(calls).toBeGreaterThan(1);
  const message = "openai-compatible/my-deployment used all of its 2048 output tokens before it answered.";
  expect(errors).toEqual(Array(calls).fill(expect.objectContaining({ kind: "malformed", message })));
});

test("a reasoning model's trace holds what was sent, and its reasoning counts against the cap", async () => {
  const { run, desk } = await openReplay(walk(4), inTurn(), {}, "gpt-5");
  await run();
  const [proposed] = await findEvents(desk.db, { types: ["decision.proposed"] });
  expect(await readContent(desk.db, proposed.body.model.params)).toEqual({ maxOutputTokens: 18_432 });
  const capped = await openReplay(walk(4), inTurn(), { maxTokens: 18_000 }, "gpt-5");
  expect(await capped.run()).toMatchObject({ calls: 0 });
});

test("the mandate rejects what it would reject anywhere, and nothing waits for approval", async () => {
  const buy = (qty: number) => answerOf({ type: "order", symbol: "X", side: "buy", qty });
  const mandate = { symbols: ["X"], maxOrderNotional: 500, approvalNotional: 1 };
  const { run, desk } = await openReplay(walk(5), inTurn(buy(50), buy(1)), { mandate });
  const { arms, notes } = await run();
  expect(arms[0]?.verdicts).toEqual({ rejected: 1, allowed: 1 });
  expect(notes[0]).toContain("approvalNotional");
  expect((await desk.gate.load("replay-r-no-memory")).config.evidence).toBe("replay");
});

test("fees and slippage are charged on each fill", async () => {
  const flat = [100, 100, 100, 100];
  const { arms } = await (await openReplay(drawn(flat, flat), inAndOut, { feeBps: "10", slippageBps: "5" })).run();
  expect(arms[0]?.equity.map(({ value }) => value)).toEqual(["10000", "9999.85", "9999.7"]);
});

test("an answer that is no proposal is an error, and never a decision", async () => {
  const bad = [
    "Buy!",
    "",
    '{"action": {"type": "yolo"}}',
    answerOf({ type: "close", symbol: "Y" }),
    `{"a":${"[".repeat(40_000)}}`,
  ];
  const { run } = await openReplay(walk(9), inTurn(...bad, `Here:\n\`\`\`json\n${NO_TRADE}\n\`\`\``));
  const { arms, errors } = await run();
  expect(errors.map(({ kind }) => kind)).toEqual(Array(5).fill("malformed"));
  expect(errors[3]?.message).toContain("action.symbol: expected X");
  expect(arms[0]).toMatchObject({ decisions: 1, verdicts: { no_trade: 1 } });
});

test("the arms differ only in the memory sections", async () => {
  const { run, prompts } = await openReplay(walk(7), inAndOut, { memory: "both" });
  await run();
  const [without = "", withMemory = ""] = prompts.slice(-2);
  expect(withMemory).toMatch(/## Past outcomes.*\n- ".+": long 1 from/);
  expect(withMemory.replace(/\n\n## Recent decisions.*(?=\n\n## Bars)/s, "")).toBe(without);
});

test("a cap is never passed, and leaves the arms level", async () => {
  const calls = await openReplay(walk(9), inAndOut, { memory: "both", maxCalls: 5 });
  expect(await calls.run()).toMatchObject({
    stoppedBy: "call_cap",
    calls: 4,
    tokens: 8,
    arms: [{ decisions: 2 }, { decisions: 2 }],
  });
  expect(calls.prompts).toHaveLength(4);
  const tokens = await openReplay(walk(9), inAndOut, { maxTokens: 2000 });
  expect(await tokens.run()).toMatchObject({ stoppedBy: "token_cap", tokens: 0 });
  expect(tokens.prompts).toEqual([]);
});

test("a provider's failure between two arms is recorded, and resuming asks only what is missing", async () => {
  const whole = await openReplay(walk(7), inAndOut, { memory: "both" });
  let asked = 0;
  const broken = await openReplay(walk(7), (prompt) => (++asked > 3 && asked < 7 ? RATE_LIMITED : inAndOut(prompt)), {
    memory: "both",
  });
  expect(await broken.run()).toMatchObject({
    stoppedBy: "provider_error",
    errors: [{ arm: "memory", kind: "provider", message: expect.stringContaining("Rate limit") }],
    arms: [{ decisions: 1 }, { decisions: 1 }],
  });
  expect((await broken.run()).arms).toEqual((await whole.run()).arms);
  expect(broken.prompts.toSpliced(3, 3)).toEqual(whole.prompts);
});

test("a run that loses its log at any write resumes to the same end, without asking twice", async () => {
  const expected = await (await openReplay(walk(7), inAndOut, { every: 2 })).run();
  for (let failAt = 1, failed = true; failed; failAt += 2) {
    const { run, desk, prompts } = await openReplay(walk(7), inAndOut, { every: 2 });
    const transact = desk.store.transact.bind(desk.store);
    let writes = 0;
    const failing = vi
      .spyOn(desk.store, "transact")
      .mockImplementation((...args) => (++writes >= failAt ? Promise.reject(new Error("Crashed")) : transact(...args)));
    const quiet = vi.spyOn(process, "emitWarning").mockReturnValue();
    await run().catch(() => undefined);
    failed = writes >= failAt;
    failing.mockRestore();
    quiet.mockRestore();
    expect((await run()).arms, `at write ${failAt}`).toEqual(expected.arms);
    expect(prompts).toHaveLength(2);
  }
});

test("too few bars, a mandate for another symbol and a lost journal are refused", async () => {
  await expect((await openReplay(walk(3), inAndOut)).run()).rejects.toThrow("more than 3 bars");
  await expect((await openReplay(walk(4), inAndOut, { mandate: { symbols: ["Y"] } })).run()).rejects.toThrow("does not list X");
  const { run, request } = await openReplay(walk(4), inAndOut);
  await run();
  await expect(run({ dir: `${request.dir}/elsewhere` })).rejects.toThrow("its journal is not in");
});
