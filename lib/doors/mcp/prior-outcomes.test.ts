// @module-tag slow
import { expect, test } from "vitest";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { openScratch } from "@/testing/doors/scratch";

test("an allowed entry carries the past loss over plain MCP and over HTTP", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  const key = await scratch.addKey("agent", "A");
  const { origin } = await serveHere(scratch.env);
  const { call } = await connectHttp(`${origin}/mcp`, key);
  const proposal = async (requestId, action = { type: "order", symbol: "X", side: "buy", qty: 1 }) => ({
    requestId,
    action,
    snapshotId: (await call("snapshot")).id,
  });

  const first = await call("propose", await proposal("first"));
  expect(first).toMatchObject({ verdict: "allowed" });
  expect(first).not.toHaveProperty("priorOutcomes");
  const loss = {
    symbol: "X",
    direction: "long",
    entry_price: 100,
    exit_price: 60,
    pnl: -40,
    strategy_name: "fade",
    market_context: "quiet",
  };
  expect(await call("remember_trade", loss)).not.toHaveProperty("error");

  const expected = { verdict: "allowed", priorOutcomes: [{ symbol: "X", net: "-40", loss: true }] };
  expect(await call("propose", await proposal("mcp"))).toMatchObject(expected);
  const response = await fetch(`${origin}/api/v1/decisions`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify({ account: "A", ...(await proposal("http")) }),
  });
  expect(await response.json()).toMatchObject(expected);
});
