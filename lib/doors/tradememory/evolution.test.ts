// @module-tag slow
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { parseInput } from "@/lib/core/errors";
import { configuredModel } from "@/lib/features/research/evolution/configured-model";
import { listen } from "@/lib/server/http/listen";
import { serveMarket } from "@/testing/doors/evolution-tools";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { FAKE_KEY, startFakeProvider } from "@/testing/fakes/fake-provider";
import { patternSchema } from "./evolution";

vi.setConfig({ testTimeout: 180_000 });

const symbol = "BTCUSDT";
const rule = (hour: number) => ({
  name: `Hour ${hour}`,
  entry_condition: { direction: "long", conditions: [{ field: "hour_utc", op: "eq", value: hour }] },
  exit_condition: { max_holding_bars: 1 },
});

test("without a model, a backtest counts toward an evolution's trials, and the log outlasts the server", async () => {
  const { call, scratch, server, key } = await serveMarket();
  const backtest = await call("evolution_run_backtest", { pattern_dict: rule(5) });
  // One trade a day, in the first 70% of 90 days.
  expect(backtest).toMatchObject({ pattern_name: "Hour 5", trade_count: expect.closeTo(63, -0.5), trials_on_data: 1 });

  const { run_id } = await call("evolution_evolve_strategy", { symbol });
  expect(await call("evolution_get_log", { run_id: backtest.run_id })).toMatchObject({ error: { code: "not_found" } });

  await server.stop();
  const later = await connectHttp(`${(await serveHere(scratch.env)).origin}/mcp`, key);
  expect(await later.call("evolution_get_log")).toMatchObject({
    total_runs: 1,
    runs: [
      {
        run_id,
        model: null,
        per_generation: [0, 1, 2].map((generation) => ({ generation, hypotheses_count: 10 })),
        total_graduated: 0,
        total_backtests: 30,
        trials_on_data: 31,
        graveyard: { 0: { elimination_reason: expect.stringMatching(/\d/) } },
      },
    ],
  });
});

test("with the server's model, its rules are parsed and its one real edge graduates", async () => {
  const provider = await startFakeProvider(() => JSON.stringify({ candidates: [rule(5), rule(9), { name: "No rule" }] }));
  onTestFinished(provider.close);
  const { call } = await serveMarket(
    { COUNTERSIGN_EVOLUTION_MODEL: "anthropic/m", ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: provider.url },
    (index, { openTimeMs }) => (new Date(openTimeMs[index] as number).getUTCHours() === 6 ? 0.02 : 0),
  );

  expect(await call("evolution_discover_patterns", { symbol, temperature: 0.2 })).toMatchObject({
    patterns: [rule(5), rule(9)],
    tokens_used: 2,
    errors: [expect.stringContaining("Candidate 3: entry_condition")],
    model: "anthropic/m",
  });
  expect(provider.received[0]?.body.temperature).toBe(0.2);
  expect(await call("evolution_evolve_strategy", { symbol, generations: 1, days: 140 })).toMatchObject({
    status: "done",
    graduated: [{ pattern_name: "Hour 5", generation: 0, fitness_holdout: { win_rate: expect.closeTo(1, 0) } }],
    per_generation: [{ hypotheses_count: 2, graduated_count: 1, eliminated_count: 1 }],
    total_tokens: 2,
    holdout_opened: true,
  });
});

test("a run that outlasts the wait is given as running, and the gate answers meanwhile", async () => {
  const silent = createServer();
  const asked = once(silent, "request");
  const { origin } = await listen(silent, "127.0.0.1", 0);
  onTestFinished(() => silent.close().closeAllConnections());
  const { call } = await serveMarket({
    COUNTERSIGN_EVOLUTION_MODEL: "openai-compatible/m",
    COUNTERSIGN_EVOLUTION_MODEL_URL: origin,
  });

  const { run_id, ...started } = await call("evolution_evolve_strategy", { symbol, wait_seconds: 0 });
  expect(started).toMatchObject({ status: "running", completed_at: null, message: expect.stringContaining("evolution_get_log") });
  const [, response] = await asked;
  expect(await call("snapshot")).toMatchObject({ account: "A" });
  response.writeHead(400).end();
  await expect
    .poll(() => call("evolution_get_log", { run_id }), { timeout: 60_000, interval: 250 })
    .toMatchObject({ runs: [{ status: "failed", message: expect.stringContaining("did not answer") }] });
});

test("bad input is named and stores no run, and a third load at once is refused", async () => {
  const { call } = await serveMarket();
  const faultOf = async (tool: string, args: Record<string, unknown>) => JSON.stringify(await call(`evolution_${tool}`, args));

  expect(await faultOf("evolve_strategy", { symbol, generations: 51 })).toContain("generations: ");
  expect(await faultOf("evolve_strategy", { symbol, model: "anthropic/m" })).toContain("model: unknown key");
  expect(await faultOf("evolve_strategy", { symbol, days: 2 })).toContain("at least 300 bars");
  expect(await faultOf("discover_patterns", { symbol, timeframe: "2h" })).toContain("timeframe: expected one of");
  expect(await faultOf("run_backtest", { pattern_dict: { ...rule(1), exit_condition: {} } })).toContain(
    "pattern_dict.exit_condition",
  );
  const loads = await Promise.all([1, 2, 3].map(() => faultOf("fetch_market_data", { symbol: "NOSUCH" })));
  expect(loads.filter((fault) => fault.includes("Invalid symbol"))).toHaveLength(2);
  expect(loads.filter((fault) => fault.includes("rate_limited"))).toHaveLength(1);
  expect(await call("evolution_get_log")).toMatchObject({ runs: [], total_runs: 0 });
});

test("a pattern as TradeMemory writes it keeps its bounds, and loses its bookkeeping", () => {
  const validity_conditions = { regime: "ranging", session: null, min_atr_d1: 0, max_atr_d1: null, max_trend_12h_pct: 2 };
  const parsed = parseInput(patternSchema, { ...rule(5), pattern_id: "PAT-1", confidence: 0.5, validity_conditions });

  expect(parsed.entry_condition.conditions.slice(1)).toEqual([
    { field: "atr_d1", op: "gte", value: 0 },
    { field: "trend_12h_pct", op: "lte", value: 2 },
  ]);
  expect(parsed.validity_conditions).toEqual({ regime: "ranging", session: null });
  expect(parsed).not.toHaveProperty("confidence");
});

test("a key alone picks no model, and a wrong setting is named", () => {
  const local = {
    COUNTERSIGN_EVOLUTION_MODEL: "openai-compatible/org/m",
    COUNTERSIGN_EVOLUTION_MODEL_URL: "http://127.0.0.1/v1",
  };
  expect(configuredModel({ ANTHROPIC_API_KEY: "k" })).toBeUndefined();
  expect(configuredModel(local)).toEqual({ provider: "openai-compatible", model: "org/m", baseUrl: "http://127.0.0.1/v1" });
  expect(() => configuredModel({ COUNTERSIGN_EVOLUTION_MODEL: "claude" })).toThrow(/COUNTERSIGN_EVOLUTION_MODEL.*provider/);
});
