// @module-tag slow
import { expect, test } from "vitest";
import { readConfig } from "@/lib/doors/runtime/config";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { openScratch } from "@/testing/doors/scratch";
import { startFakeEmbeddings } from "@/testing/fakes/fake-embeddings";

test("a server embeds trades in the background, and both doors say which mode recall used", { timeout: 90_000 }, async () => {
  const [scratch, fake] = [openScratch(), await startFakeEmbeddings()];
  await scratch.addAccount("A", 1000);
  const { origin } = await serveHere({
    ...scratch.env,
    COUNTERSIGN_EMBEDDING_URL: fake.url,
    COUNTERSIGN_EMBEDDING_MODEL: "topics",
  });
  const key = await scratch.addKey("agent", "A");
  const { call } = await connectHttp(`${origin}/mcp`, key);
  const trade = { symbol: "ACME", direction: "long", entry_price: 10, exit_price: 11, pnl: 1, strategy_name: "Gap" };
  await call("remember_trade", { ...trade, trade_id: "close", market_context: "Earnings tonight" });
  await call("remember_trade", { ...trade, trade_id: "far", market_context: "Oil is up", pnl_r: 3 });
  const recall = (fields = {}) => call("recall_memories", { symbol: "ACME", market_context: "Quarterly results", ...fields });
  const overHttp = async () => {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const body = JSON.stringify({ account: "A", symbol: "ACME", query: "Crude", alpha: 1 });
    return (await fetch(`${origin}/api/v1/outcome-recalls`, { method: "POST", headers, body })).json();
  };

  await expect.poll(overHttp, { timeout: 45_000 }).toMatchObject({ mode: "hybrid", memories: { 0: { id: "far", score: 1 } } });
  expect(await recall({ hybrid_alpha: 1 })).toMatchObject({
    mode: "hybrid",
    memories: { 0: { memory_id: "close", score: 1, hybrid: { cosine: 1 } } },
  });
  expect(await recall({ use_hybrid: false })).toMatchObject({ mode: "outcome", mode_reason: "not_asked" });
  fake.answer = () => ({ status: 503, body: {} });
  expect(await recall()).toMatchObject({ mode: "outcome", mode_reason: "endpoint_failed", matches_found: 3 });
  expect(await overHttp()).toMatchObject({ status: "ok", mode: "outcome", modeReason: "endpoint_failed" });
});

test("an endpoint needs both an address and a model, and its address holds no secret", () => {
  const read = (url, model = "m") => readConfig({ COUNTERSIGN_EMBEDDING_URL: url, COUNTERSIGN_EMBEDDING_MODEL: model }).embedding;
  expect(read("", "")).toBeUndefined();
  expect(read("http://example.test/v1/embeddings/")).toMatchObject({ url: "http://example.test/v1", model: "m" });
  expect(() => read("http://example.test/v1", "")).toThrow("Set both");
  expect(() => read("http://a:b@example.test/v1")).toThrow("password");
  expect(() => read("http://example.test/v1?key=1")).toThrow("no query");
});
