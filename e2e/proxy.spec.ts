import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inflateRawSync } from "node:zlib";
import { createClient } from "@libsql/client";
import { parseJSONRPCMessage } from "@modelcontextprotocol/client";
import type { Answer } from "@/lib/doors/proxy/act";
import { FAKE_KEY, FAKE_SECRET, type FakeAlpaca, startFakeAlpaca } from "@/testing/fakes/alpaca/fake-alpaca";
import { fakeMcpCommand } from "@/testing/fakes/alpaca/fake-mcp-command";
import { FAKE_TOOL_NAMES } from "@/testing/fakes/alpaca/mcp-tools";
import { type Env, runCli, runCliJson, scratchDir } from "./support/cli";
import { startServer, type TestServer } from "./support/server";
import { type StdioAgent, startStdioAgent } from "./support/stdio-agent";
import { expect, type Page, test } from "./support/test";
import { signIn } from "./support/users";

const MANDATE = "symbols: [ACME, AAPL]\nrequireStop: true\nmaxOrderNotional: 1000\napprovalNotional: 500\n";
const ENTRY = { symbol: "ACME", side: "buy", qty: "3", stop_loss_stop_price: "97" };
const BRACKET = { ...ENTRY, take_profit_limit_price: "110", rationale: "Broke out of its range." };
const LARGE = { ...ENTRY, symbol: "AAPL", qty: "8" };
const BROKER_KEYS = new RegExp(`${FAKE_KEY}|${FAKE_SECRET}`);

let fake: FakeAlpaca;
let server: TestServer;
let agent: StdioAgent;
let page: Page;
let home: string;
let env: Env;

const call = (name: string, args: Record<string, unknown> = {}) => agent.client.callTool({ name, arguments: args });

async function decide(name: string, args: Record<string, unknown>): Promise<Answer> {
  const { structuredContent, isError, content } = await call(name, args);
  expect(isError, JSON.stringify(content)).toBeFalsy();
  return structuredContent as Answer;
}

const place = (order: Record<string, unknown>) => decide("place_stock_order", order);
const atBroker = () =>
  fake.orders().map((order) => `${order.side} ${order.qty} ${order.symbol} ${order.order_class || "simple"}`);

async function look(): Promise<void> {
  await call("get_account_info");
  await call("get_all_positions");
  await call("get_stock_latest_quote", { symbols: "ACME,AAPL" });
}

/** Every file's bytes, and the stored content that is compressed inside the database. */
async function everythingStored(dataDir: string): Promise<string> {
  const files = (await readdir(dataDir, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const bytes = await Promise.all(files.map((file) => readFile(join(file.parentPath, file.name), "latin1")));
  const db = createClient({ url: `file:${join(dataDir, "countersign.db")}` });
  const { rows } = await db.execute("SELECT deflated FROM contents").finally(() => db.close());
  return [...bytes, ...rows.map(({ deflated }) => inflateRawSync(deflated as ArrayBuffer))].join("\n");
}

function expectOnlyProtocol(stdout: string): void {
  expect(stdout).toMatch(/\n$/);
  for (const line of stdout.slice(0, -1).split("\n")) expect(() => parseJSONRPCMessage(JSON.parse(line)), line).not.toThrow();
}

test.describe.configure({ mode: "serial" });
test.skip(Boolean(process.env.COUNTERSIGN_E2E_URL), "It needs a server whose environment names the fake broker.");

test.beforeAll(async ({ browser }) => {
  fake = await startFakeAlpaca();
  // These tests ask in seconds what an agent would in minutes. The last one has Alpaca's own limit.
  fake.controls.rateLimit(2000);
  home = scratchDir();
  const [dataDir, mandate, envFile] = [join(home, "data"), join(home, "mandate.yaml"), join(home, "alpaca.env")];
  const settings = Object.entries(fake.env).map(([name, value]) => `${name}=${value}\n`);
  await writeFile(mandate, MANDATE);
  await writeFile(envFile, settings.join(""), { mode: 0o600 });
  env = {
    COUNTERSIGN_DATA: dataDir,
    COUNTERSIGN_ALPACA_URL: fake.url,
    COUNTERSIGN_ALPACA_DATA_URL: fake.url,
    COUNTERSIGN_ALPACA_MCP: JSON.stringify(fakeMcpCommand(["wire_funds"])),
  };
  const broker = ["--venue", "alpaca", "--account-id", fake.accountId, "--env-file", envFile];
  await runCliJson(dataDir, ["account", "add", "main", ...broker, "--mandate", mandate], env);
  server = await startServer({ dataDir, env });
  agent = await startStdioAgent(home, ["proxy"], env);
  page = await (await browser.newContext()).newPage();
  await signIn(page, server);
});

test.afterAll(async () => {
  await page?.close();
  await agent?.client.close();
  await server?.stop();
  await fake.close();
  await rm(home, { recursive: true, force: true });
});

test("the proxy offers every tool of Alpaca's server, and refuses those that it cannot judge", async () => {
  const names = (await agent.client.listTools()).tools.map(({ name }) => name);
  const added = [
    "evaluate_order",
    "brake_status",
    "record_no_trade",
    "recall_memories",
    "get_behavioral_analysis",
    "get_agent_state",
  ];
  expect(names.sort()).toEqual([...FAKE_TOOL_NAMES, "wire_funds", ...added].sort());
  for (const name of ["wire_funds", "place_option_order", "update_account_config"]) {
    expect(await call(name), name).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("unsupported_order") }],
    });
  }
  expect(fake.requests().filter(({ tool }) => tool !== null)).toEqual([]);
});

test("an entry made without looking is told which tools to call", async () => {
  const { decision, call_first } = await place(BRACKET);
  expect(decision).toBe("DENY");
  expect(call_first?.sort()).toEqual(["get_account_info", "get_all_positions", "get_stock_latest_quote"]);
  expect((await call("get_account_info")).structuredContent).toMatchObject({
    _alpaca_mcp_security: { tool_name: "get_account_info" },
    data: { account_number: fake.accountId, cash: "100000" },
  });
});

test("a symbol outside the mandate, a missing stop and too large a size are each refused", async () => {
  fake.controls.quote("GME", { bid: 100, ask: 100 });
  await look();
  await call("get_stock_latest_quote", { symbols: "GME" });
  const refusals = {
    symbol_not_allowed: { ...ENTRY, symbol: "GME" },
    stop_required: { symbol: "ACME", side: "buy", qty: "3" },
    order_notional: { ...ENTRY, qty: "11" },
  };
  for (const [code, order] of Object.entries(refusals)) {
    expect(await place(order)).toMatchObject({ decision: "DENY", order_placed: false, denied_rules: [code] });
  }
  expect(atBroker()).toEqual([]);
});

test("a bracket order is sent once, and its retry is answered from the record", async () => {
  const first = await place(BRACKET);
  expect(first).toMatchObject({ decision: "ALLOW", order_placed: true, replayed: false, order_id: fake.orders()[0]?.id });
  expect(await place(BRACKET)).toMatchObject({ decision: "ALLOW", replayed: true, id: first.id });
  expect(atBroker()).toEqual(["buy 3 ACME bracket"]);
  expect(fake.openOrders()).toMatchObject([
    { limit_price: "110", time_in_force: "gtc" },
    { stop_price: "97", time_in_force: "gtc" },
  ]);

  await page.goto(first.url ?? "");
  await expect(page.getByText(BRACKET.rationale).first()).toBeVisible();
  await expect(page.getByText("get_stock_latest_quote", { exact: true }).first()).toBeVisible();
  await expect(page.locator("summary", { hasText: "place_option_order" })).toContainText("Refused");
});

test("a held order waits through a retry, and is sent when a person approves it", async () => {
  await look();
  const held = await place(LARGE);
  expect(held).toMatchObject({ decision: "ESCALATE", order_placed: false, terms_fingerprint: expect.stringMatching(/\w{8}/) });
  expect(await place(LARGE)).toMatchObject({ decision: "ESCALATE", id: held.id, terms_fingerprint: held.terms_fingerprint });
  expect(atBroker()).toHaveLength(1);

  expect(held.url).toBe(`${server.url}/decisions/${held.id}`);
  await page.goto(`${server.url}/approvals/${held.id}`);
  await expect(page.getByText("Approval would pass now.")).toBeVisible();
  await page.getByRole("button", { name: "Approve and send" }).click();
  await expect(page.getByText(/^Approved by /)).toBeVisible();
  await expect.poll(() => place(LARGE)).toMatchObject({ decision: "ALLOW", order_placed: true, replayed: true, id: held.id });
  expect(atBroker()).toEqual(["buy 3 ACME bracket", "buy 8 AAPL oto"]);
});

test("neither a protective stop nor the take-profit tied to it can be cancelled", async () => {
  const legs = fake.openOrders();
  expect(legs).toHaveLength(3);
  for (const { id } of legs) {
    expect(await decide("cancel_order_by_id", { order_id: id })).toMatchObject({
      decision: "DENY",
      denied_rules: ["protective_stop"],
    });
  }
  expect(fake.openOrders()).toEqual(legs);
});

test("a full halt refuses an entry and lets a position close", async () => {
  await server.cli("halt", "main", "--level", "full");
  expect(await place({ ...ENTRY, qty: "1" })).toMatchObject({ decision: "DENY", denied_rules: ["halted"] });
  const closed = await decide("close_position", { symbol_or_asset_id: "ACME" });
  expect(closed).toMatchObject({ decision: "ALLOW", order_placed: true });
  expect(fake.positions()).toEqual({ AAPL: "8" });
  expect(fake.openOrders()).toMatchObject([{ symbol: "AAPL", qty: "8", stop_price: "97" }]);
});

test("the broker was sent exactly the orders that were allowed, and none by Alpaca's server", () => {
  expect(atBroker()).toEqual(["buy 3 ACME bracket", "buy 8 AAPL oto", "sell 3 ACME simple"]);
  const writes = fake.requests().filter(({ method }) => method !== "GET");
  expect(writes.filter(({ method }) => method === "POST")).toHaveLength(3);
  expect(writes.filter(({ tool }) => tool !== null)).toEqual([]);
  expect(fake.requests().filter(({ status }) => status === 429)).toEqual([]);
});

test("no broker key is stored, logged, shown or exported, even when the broker's errors quote it", async () => {
  const message = `Rejected for ${FAKE_KEY} with ${FAKE_SECRET}`;
  await server.cli("resume", "main");
  await look();
  fake.controls.fault({ route: "POST /v2/orders", fail: 403, message });
  expect(await place({ ...ENTRY, qty: "1" })).toMatchObject({ order_placed: false, order: { status: "refused" } });
  fake.controls.fault({ route: "GET *", fail: 500, message, times: Number.POSITIVE_INFINITY });
  expect(await call("get_account_info")).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("Rejected for") }],
  });
  expect(await place({ ...ENTRY, qty: "2" })).toMatchObject({ decision: "DENY" });
  const doctor = await runCli(server.dataDir, ["proxy", "doctor"], env);
  expect(doctor.status).toBe(1);
  fake.controls.clearFaults();

  const config = await runCli(server.dataDir, ["proxy", "config"], env);
  const exported = async (format: string) => (await page.request.get(`${server.url}/decisions/export?format=${format}`)).text();
  // Each place comes with something that it must hold, so that an empty one cannot pass.
  const places: Record<string, [string, string]> = {
    database: [await everythingStored(server.dataDir), "Rejected for"],
    log: [server.output() + agent.stderr(), "The proxy refused a call"],
    replies: [agent.stdout(), "Rejected for"],
    doctor: [doctor.stdout + doctor.stderr, "FAILED"],
    config: [config.stdout + config.stderr, "mcpServers"],
    csv: [await exported("csv"), "protective_stop"],
    jsonl: [await exported("jsonl"), "protective_stop"],
  };
  for (const [name, [text, expected]] of Object.entries(places)) {
    expect.soft(text.includes(expected), `${name} holds "${expected}"`).toBe(true);
    expect.soft(BROKER_KEYS.exec(text)?.[0], name).toBeUndefined();
  }
});

test("standard output is protocol only, also when the command has to host the server", async () => {
  expectOnlyProtocol(agent.stdout());
  await agent.client.close();
  await server.stop();
  for (const command of ["proxy", "mcp"]) {
    agent = await startStdioAgent(home, [command, "--port", "0"], env);
    expect((await agent.client.listTools()).tools.length).toBeGreaterThan(0);
    await agent.client.close();
    expectOnlyProtocol(agent.stdout());
    expect(agent.stderr()).toContain("http://");
    expect(agent.stderr()).not.toMatch(BROKER_KEYS);
  }
});

test("a close goes through after the agent has used up its share of the rate limit", async () => {
  fake.controls.rateLimit(200);
  agent = await startStdioAgent(home, ["proxy", "--port", "0"], env);
  await look();
  const evaluate = () => decide("evaluate_order", { ...ENTRY, qty: "1" });
  expect(await evaluate()).toMatchObject({ decision: "ALLOW" });
  await expect.poll(async () => (await evaluate()).verdict, { intervals: [10] }).toBe("abstained");

  expect(await decide("close_position", { symbol_or_asset_id: "AAPL" })).toMatchObject({ decision: "ALLOW", order_placed: true });
  expect([fake.positions(), fake.openOrders()]).toEqual([{}, []]);
  expect(fake.requests().filter(({ status }) => status === 429)).toEqual([]);
});
