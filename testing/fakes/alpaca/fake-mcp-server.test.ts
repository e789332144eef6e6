import { existsSync, readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type FakeAlpaca, startFakeAlpaca } from "./fake-alpaca";
import { fakeMcpCommand } from "./fake-mcp-command";

const SAMPLE = "../shared/samples/alpaca-mcp/tools.json";
const client = new Client({ name: "test", version: "1" });
let fake: FakeAlpaca;

beforeAll(async () => {
  fake = await startFakeAlpaca();
  const [command, ...args] = fakeMcpCommand();
  await client.connect(new StdioClientTransport({ command, args, env: fake.env }));
}, 60_000);

afterAll(async () => {
  await client.close();
  await fake.close();
});

test.skipIf(!existsSync(SAMPLE))("it offers the real server's tools, and no argument that they lack", async () => {
  const real: { name: string; inputSchema: { properties: object } }[] = JSON.parse(readFileSync(SAMPLE, "utf8"));
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual(real.map(({ name }) => name).sort());
  for (const { name, inputSchema } of tools) {
    const known = Object.keys(real.find((tool) => tool.name === name)?.inputSchema.properties ?? {});
    expect(known, name).toEqual(expect.arrayContaining(Object.keys(inputSchema.properties ?? {})));
  }
});

test("a stop alone fails inside a successful result, and a bracket reaches the broker", async () => {
  const order = { symbol: "ACME", side: "buy", qty: "2", stop_loss_stop_price: "95" };
  const alone = await client.callTool({ name: "place_stock_order", arguments: order });
  expect(alone.isError).toBeFalsy();
  expect(alone.structuredContent).toMatchObject({ data: { error: { http_status: 422 } } });

  await client.callTool({ name: "place_stock_order", arguments: { ...order, take_profit_limit_price: "110" } });
  const { structuredContent } = await client.callTool({ name: "get_all_positions", arguments: {} });
  expect(structuredContent).toMatchObject({
    _alpaca_mcp_security: { tool_name: "get_all_positions" },
    data: { result: [{ symbol: "ACME", qty: "2" }] },
  });
  expect(fake.requests().map(({ tool }) => tool)).toEqual(["place_stock_order", "place_stock_order", "get_all_positions"]);
});
