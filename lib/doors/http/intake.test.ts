// @module-tag slow

import { once } from "node:events";
import { request } from "node:http";
import { json, text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { readContent } from "@/db/contents";
import { loadDecisionRecord } from "@/db/decision-record";
import { openDatabase } from "@/db/open";
import { KIB, MIB } from "@/lib/core/bytes";
import { hashOf } from "@/lib/core/hash";
import { readConfig } from "@/lib/doors/runtime/config";
import { clientOf, proposalToBuy } from "@/testing/doors/api-client";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { openScratch } from "@/testing/doors/scratch";
import { listenOnLoopback } from "@/testing/fakes/fake-server";

const WAIT = { timeout: 30_000 };

async function setUp() {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  const key = await scratch.addKey("agent", "A");
  const { origin } = await serveHere(scratch.env);
  /** Sends only the head, and resolves once the server has it. */
  async function begin(path, headers) {
    const sending = request(origin + path, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, expect: "100-continue", ...headers },
    });
    onTestFinished(() => void sending.destroy());
    const answer = new Promise((resolve) => sending.on("response", resolve).on("error", resolve));
    await once(sending, "continue");
    return { sending, answer };
  }
  return { scratch, origin, key, begin, agent: clientOf(origin, key) };
}

const closeWith = (prompt, requestId) => ({
  account: "A",
  requestId,
  action: { type: "close", symbol: "X" },
  model: { name: "m", prompt },
});

test("past 16 MiB in flight at any door, a key's large bodies are refused unread, and nothing else is", async () => {
  const { scratch, origin, agent, begin } = await setUp();
  const full = { "content-length": 8 * MIB };
  const first = await begin("/api/v1/decisions", full);
  await begin("/mcp", full);

  const declared = await (await begin("/api/v1/decisions", { "content-length": 16 * KIB })).answer;
  expect([declared.statusCode, declared.headers["retry-after"]]).toEqual([429, "1"]);
  expect((await json(declared)).error).toMatchObject({ code: "rate_limited", message: expect.stringContaining("16 MiB") });
  const chunked = await begin("/mcp");
  chunked.sending.write(" ".repeat(16 * KIB));
  expect((await chunked.answer).statusCode).toBe(429);

  const small = await begin("/api/v1/decisions");
  small.sending.end(JSON.stringify(closeWith("x".repeat(15 * KIB), "small")));
  expect((await small.answer).statusCode).toBe(200);
  const large = closeWith("x".repeat(MIB), "large");
  expect((await clientOf(origin, await scratch.addKey("agent", "A")).post("/evaluations", large)).status).toBe(200);

  first.sending.destroy();
  await vi.waitFor(async () => expect((await agent.post("/decisions", large)).status).toBe(200), WAIT);
});

test("a large proposal is stored as a small one is, over HTTP and MCP, and its faults are named", async () => {
  const { scratch, origin, key, agent } = await setUp();
  const { call } = await connectHttp(`${origin}/mcp`, key);
  const db = await openDatabase(readConfig(scratch.env).databaseLocation, { readOnly: true });
  onTestFinished(() => db.close());
  const prose = 'é "😀"\n'.repeat(30_000);
  const model = { name: "m", prompt: `${prose}\ud800`, response: "", params: { b: 1, a: [null] } };
  const proposal = { ...(await proposalToBuy(agent, "A")), model };

  for (const { id } of [(await agent.post("/evaluations", proposal)).body, await call("propose", proposal)]) {
    const stored = (await loadDecisionRecord(db, id)).proposed.model;
    expect(stored).toEqual({ name: "m", prompt: hashOf(`${prose}\uFFFD`), response: hashOf(""), params: hashOf(model.params) });
    expect(await readContent(db, stored.prompt)).toBe(`${prose}\uFFFD`);
  }
  const faultOf = async (body) => (await agent.post("/decisions", body)).body.error.message;
  expect(await faultOf({ ...proposal, model: { ...model, extra: 1 } })).toBe("model.extra: unknown key");
  expect(await faultOf(`${JSON.stringify(proposal)}\n}`)).toContain("line 2, column 1");
});

test("a request whose key is revoked while its body arrives is not carried out", async () => {
  const { scratch, agent, begin } = await setUp();
  const body = JSON.stringify(await proposalToBuy(agent, "A"));
  const { sending, answer } = await begin("/api/v1/decisions");
  await scratch.json("key", "revoke", "agent-1");
  await new Promise((resolve) => setTimeout(resolve, 150));
  sending.end(body);
  expect((await answer).statusCode).not.toBe(200);
  expect((await scratch.json("paper", "ledger", "A")).orders).toBe(0);
});

test("an MCP call that takes long is cut when its key is revoked", async () => {
  const waiting = [];
  const binance = await listenOnLoopback((_request, response) => void waiting.push(response));
  vi.stubEnv("COUNTERSIGN_BINANCE_URL", binance.url);
  onTestFinished(() => vi.unstubAllEnvs() && binance.close());
  const { scratch, begin } = await setUp();
  const { sending, answer } = await begin("/mcp", {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  });
  const params = { name: "evolution_fetch_market_data", arguments: { symbol: "BTCUSDT" } };
  sending.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }));
  const ending = answer.then((reply) => (reply instanceof Error ? reply : text(reply).catch((error) => error)));
  await vi.waitFor(() => expect(waiting).not.toEqual([]), WAIT);

  await scratch.json("key", "revoke", "agent-1");
  expect(await ending).toMatchObject({ code: "ECONNRESET" });
  for (const response of waiting) response.end("[]");
});
