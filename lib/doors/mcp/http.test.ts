// @module-tag slow
import { expect, test } from "vitest";
import type { Decision, Snapshot } from "@/lib/core/messages/decisions";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { openScratch } from "@/testing/doors/scratch";
import { confine, readAddress } from "./http";

const PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
const buy = (qty: number) => ({ type: "order", symbol: "X", side: "buy", qty });

async function setUp(env = {}) {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000, { maxOrderNotional: 500, approvalNotional: 300 });
  await scratch.addAccount("B", 1000);
  const key = await scratch.addKey("agent", "A");
  const server = await serveHere({ ...scratch.env, ...env });
  async function post(path: string, body: string, headers = {}) {
    const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const response = await fetch(server.origin + path, {
      method: "POST",
      body,
      headers: { ...usual, authorization: `Bearer ${key}`, ...headers },
    });
    return { status: response.status, text: await response.text() };
  }
  return { scratch, key, server, post, url: `${server.origin}/mcp` };
}

test.each(["legacy", { pin: "2026-07-28" }] as const)("an agent is refused, held and filled once (protocol %j)", async (mode) => {
  const { scratch, key, url } = await setUp();
  const { call } = await connectHttp(url, key, { versionNegotiation: { mode } });
  const { id: snapshotId } = await call<Snapshot>("snapshot");
  const propose = (requestId: string, qty: number) => call<Decision>("propose", { snapshotId, requestId, action: buy(qty) });

  expect(await call("evaluate", { snapshotId, requestId: "a", action: buy(3) })).toMatchObject({
    verdict: "allowed",
    order: null,
  });
  expect(await propose("big", 60)).toMatchObject({ verdict: "rejected", codes: ["order_notional"] });
  expect(await propose("a", 2)).toMatchObject({ verdict: "allowed", agent: "agent-1", replayed: false });
  expect(await propose("a", 2)).toMatchObject({ verdict: "allowed", replayed: true });
  expect(await propose("a", 4)).toMatchObject({ error: { code: "request_conflict" } });
  const held = await propose("b", 40);
  expect(held.verdict).toBe("held");
  await scratch.json("approve", held.id, "--terms", held.hold?.fingerprint ?? "");

  expect(await call("decision", { id: held.id })).toMatchObject({ hold: { status: "approved" } });
  expect(await scratch.json("paper", "ledger", "A")).toMatchObject({ orders: 2, positions: { X: "42" } });
});

test("what is remembered is recalled, and another account's claim is not eligible", async () => {
  const { key, url } = await setUp();
  const { call } = await connectHttp(url, key);
  await call("remember", { id: "m", kind: "lesson", account: "A", text: "Spreads widen at the open", source: "review" });
  const { id: snapshotId } = await call<Snapshot>("snapshot");
  const claim = { basis: "market", text: "X is liquid", source: "scout" };
  const items = [
    { ...claim, id: "c1" },
    { ...claim, id: "c2", basis: "size", account: "B" },
  ];

  expect(await call("recall", { snapshotId, query: "spreads" })).toMatchObject({ eligible: ["m"] });
  expect(await call("claims", { snapshotId, parentRequest: "r", items })).toMatchObject({ eligible: ["c1"] });
});

test("even an operator's key gets no tool that approves, and an analyst's only reads", async () => {
  const { scratch, url } = await setUp();
  const toolsOf = async (role: string) => (await (await connectHttp(url, await scratch.addKey(role))).client.listTools()).tools;
  const tools = await toolsOf("operator");

  expect(tools.map(({ name }) => name)).toEqual([
    ...["snapshot", "propose", "evaluate", "decision", "remember", "recall", "claims"],
    ...["remember_trade", "recall_memories", "get_strategy_performance", "get_trade_reflection", "get_behavioral_analysis"],
    ...["get_agent_state", "create_trading_plan", "check_active_plans", "cancel_trading_plan"],
    ...["check_trade_legitimacy", "compute_dqs"],
    ...["export_audit_trail", "verify_audit_hash", "verify_audit_chain", "get_daily_root", "validate_strategy"],
    ...["evolution_fetch_market_data", "evolution_discover_patterns", "evolution_run_backtest"],
    ...["evolution_evolve_strategy", "evolution_get_log"],
  ]);
  expect(tools.filter(({ annotations }) => annotations?.destructiveHint).map(({ name }) => name)).toEqual(["propose"]);
  for (const tool of tools) expect(tool.outputSchema?.type).toBe("object");
  expect(tools[0]?.inputSchema.required).toEqual(["account"]);
  const analysts = await toolsOf("analyst");
  expect(analysts.map(({ name }) => name)).toEqual(expect.arrayContaining(["decision", "recall_memories"]));
  expect(analysts.filter(({ annotations }) => !annotations?.readOnlyHint)).toEqual([]);
});

test("a misspelt field is named, and neither a key nor an address reaches further than it should", async () => {
  const { scratch, key, url, post } = await setUp();
  const { call } = await connectHttp(url, key);
  const narrowed = await connectHttp(`${url}?account=B`, await scratch.addKey("agent", "A", "B"));

  expect(await call("propose", { requestId: "r", action: { ...buy(1), stoploss: 9 } })).toEqual({
    error: { code: "invalid_input", message: "action.stoploss: unknown key" },
  });
  expect(await call("snapshot", { account: "B" })).toMatchObject({ error: { code: "forbidden" } });
  expect(await narrowed.call("snapshot")).toMatchObject({ account: "B" });
  expect(await narrowed.call("snapshot", { account: "A" })).toMatchObject({ error: { code: "forbidden" } });
  expect((await post("/mcp?account=B", PING)).status).toBe(403);
  expect((await post("/mcp/proxy/B", PING)).status).toBe(403);
  expect(await post("/mcp/proxy/A", PING)).toEqual({ status: 400, text: expect.stringContaining("not at Alpaca") });
});

test("a request needs a live key, our own origin and one message within the limits", async () => {
  const { scratch, server, post } = await setUp();
  const refused = (status: number, words: string) => ({ status, text: expect.stringContaining(words) });

  expect((await post("/mcp", PING, { origin: server.origin })).status).toBe(200);
  expect(await post("/mcp", PING, { origin: "https://other.example" })).toEqual(refused(403, "Origin"));
  expect(await post("/mcp", PING, { authorization: "" })).toEqual(refused(401, "key add"));
  expect(await post("/mcp?acount=A", PING)).toEqual(refused(400, "acount: unknown key"));
  expect(await post("/mcp", `[${PING}]`)).toEqual(refused(400, "not a batch"));
  expect(await post("/mcp", "[".repeat(40))).toEqual(refused(400, "32 levels"));
  expect(await post("/mcp", " ".repeat(8 * 1024 * 1024 + 1))).toEqual(refused(413, "8 MiB"));
  await scratch.json("key", "revoke", "agent-1");
  expect(await post("/mcp", PING)).toEqual(refused(401, "revoked"));
});

test("a key over its rate is told to wait", async () => {
  const { post } = await setUp({ COUNTERSIGN_RATE_LIMIT: "1" });
  const replies = await Promise.all(Array.from({ length: 30 }, () => post("/mcp", PING)));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 429]));
});

test("the local token is an agent's, and opens nothing but MCP", async () => {
  const { server, post } = await setUp();
  const local = { authorization: `Bearer ${server.localToken}` };
  expect((await post("/mcp", PING, local)).status).toBe(200);
  expect((await post("/api/v1/snapshots", '{"account":"A"}', local)).status).toBe(401);

  const { call } = await connectHttp(`${server.origin}/mcp`, server.localToken);
  const forAll = { id: "m", kind: "lesson", text: "Only an operator may tell every account this", source: "agent" };
  expect(await call("remember", forAll)).toMatchObject({ error: { code: "forbidden" } });
});

test.each(["operator", "admin"] as const)("a model that holds an %s key is an agent all the same", (role) => {
  expect(confine({ name: "k", role, accounts: null }, readAddress("/mcp")).role).toBe("agent");
  expect(confine({ name: "k", role, accounts: null }, readAddress("/mcp/proxy/A"))).toEqual({
    name: "k",
    role: "agent",
    accounts: ["A"],
  });
});

test("a tool call is its agent's last call, even under an operator's key", async () => {
  const { scratch, server, url } = await setUp();
  const key = await scratch.addKey("operator");
  await (await connectHttp(url, key)).call("snapshot", { account: "B" });
  const metrics = async () => (await fetch(`${server.origin}/metrics`, { headers: { authorization: `Bearer ${key}` } })).text();
  await expect.poll(metrics, { timeout: 10_000 }).toMatch(/agent_last_call_timestamp_seconds\{account="B",.*"operator-1"/);
});
