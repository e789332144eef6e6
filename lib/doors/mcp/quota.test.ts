// @module-tag slow

import { expect, test } from "vitest";
import { countUsage } from "@/db/usage";
import { MIB } from "@/lib/core/bytes";
import { clientOf } from "@/testing/doors/api-client";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { ENTRY, openProxy } from "@/testing/doors/open-proxy";
import { openScratch } from "@/testing/doors/scratch";
import { storingCalls } from "@/testing/doors/storing-calls";
import { AGENT } from "@/testing/support/desk";

test("everything that a key stores counts, and is refused at each door past a quota that can be changed", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  const { key } = await scratch.json("key", "add", "--role", "agent", "--account", "A", "--quota", "1.5MiB");
  const { origin } = await serveHere(scratch.env);
  const { call } = await connectHttp(`${origin}/mcp`, key);
  const listed = async () => (await scratch.json("key", "list")).keys[0];
  expect(await listed()).toMatchObject({ dailyBytes: 1.5 * MIB, bytesToday: 0 });

  const { id: snapshotId } = await call("snapshot");
  for (const [tool, args] of Object.entries(storingCalls(snapshotId, "one"))) {
    const before = (await listed()).bytesToday;
    expect((await call(tool, args)).error, tool).toBeUndefined();
    expect((await listed()).bytesToday, tool).toBeGreaterThan(before);
  }

  await scratch.json("key", "quota", "agent-1", "1KiB");
  const { bytesToday } = await listed();
  for (const [tool, args] of Object.entries(storingCalls(snapshotId, "two"))) {
    expect((await call(tool, args)).error?.code, tool).toBe("quota_exceeded");
  }
  const { status, headers, body } = await clientOf(origin, key).post("/snapshots", { account: "A" });
  expect([status, body.error.code]).toEqual([429, "quota_exceeded"]);
  expect(Number(headers.get("retry-after"))).toBeCloseTo(86_400 - ((Date.now() / 1000) % 86_400), -2);
  expect((await call("get_agent_state")).error).toBeUndefined();
  expect(await listed()).toMatchObject({ bytesToday });

  await scratch.json("key", "quota", "agent-1", "2 gib");
  expect((await call("snapshot")).error).toBeUndefined();
});

test("a quota that is no size, or is for a feed's key, is refused", async () => {
  const { run, addKey } = openScratch();
  await addKey("feed");
  for (const size of ["lots", "5", "1GB", "1e9", "99999TiB"]) {
    expect((await run("key", "add", "--role", "operator", "--quota", size)).err).toContain("quota: expected a size from 1KiB");
  }
  expect((await run("key", "quota", "feed-1", "1GiB")).err).toContain("a feed key has no quota");
});

test("past its quota, the proxy records no text and no refusal, and still lets the agent read and get out", async () => {
  const { desk, call, look } = await openProxy(undefined, { ...AGENT, quota: { id: "key_1", dailyBytes: MIB } });
  await look();
  await call("place_stock_order", ENTRY);
  await desk.db.commit([countUsage("key_1", desk.gate.now(), MIB)]);
  const lastOf = async (type) =>
    JSON.parse((await desk.db.get("SELECT body FROM events WHERE type = ? ORDER BY seq DESC LIMIT 1", [type]))?.body ?? "null");

  await look();
  expect(await lastOf("reading.shown")).toMatchObject({ tool: "get_stock_latest_quote", cut: true });
  expect((await call("place_option_order")).error.code).toBe("unsupported_order");
  expect((await call("place_stock_order", { ...ENTRY, qty: "3" })).error.code).toBe("quota_exceeded");
  expect(await lastOf("call.refused")).toBeNull();
  expect(await call("place_stock_order", { symbol: "ACME", side: "sell", qty: "1" })).toMatchObject({
    decision: "ALLOW",
    overQuota: true,
  });
  expect(await call("close_position", { symbol_or_asset_id: "ACME" })).toMatchObject({ decision: "ALLOW", overQuota: true });
  expect((await call("get_account_info")).error.code).toBe("quota_exceeded");
});
