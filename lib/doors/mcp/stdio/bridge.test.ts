// @module-tag slow
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import type { Decision, Snapshot } from "@/lib/core/messages/decisions";
import { connectStdio, serveHere } from "@/testing/doors/mcp-client";
import { spawnBundled } from "@/testing/doors/processes";
import { openScratch } from "@/testing/doors/scratch";

vi.setConfig({ testTimeout: 90_000 });

const MCP = ["mcp", "--port", "0"];

test("with no set-up it opens a paper account, says so, and trades there", async () => {
  const scratch = openScratch();
  const { call, client, stderr } = await connectStdio(MCP, scratch.env);
  const { id: snapshotId } = await call<Snapshot>("snapshot");
  const action = { type: "order", symbol: "DEMO", side: "buy", qty: 2, stopLoss: 98 };

  expect(await call("propose", { snapshotId, requestId: "r", action })).toMatchObject({
    verdict: "allowed",
    agent: "local agent",
  });
  expect(client.getInstructions()).toContain('"sandbox", and its trading is paper');
  expect(stderr()).toContain('the paper account "sandbox" was opened');
  expect(await scratch.json("paper", "ledger", "sandbox")).toMatchObject({ orders: 1, positions: { DEMO: "2" } });
});

test("it uses the running server, keeps to its account, and hosts its own when that one stops", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  await scratch.addAccount("B", 1000);
  const server = await serveHere(scratch.env);
  const { call } = await connectStdio([...MCP, "--account", "A", "--name", "scout"], scratch.env);
  const { id: snapshotId } = await call<Snapshot>("snapshot");
  const proposal = { snapshotId, requestId: "r", action: { type: "order", symbol: "X", side: "buy", qty: 1 } };

  const first = await call<Decision>("propose", proposal);
  expect(first).toMatchObject({ agent: "local scout", url: `${server.origin}/decisions/${first.id}` });
  expect(await call("snapshot", { account: "B" })).toMatchObject({ error: { code: "forbidden" } });
  await server.stop();
  expect(await call("propose", proposal)).toMatchObject({ id: first.id, replayed: true });
});

test("with --url it acts under its key, and passes on the server's refusal", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  const env = { ...openScratch().env, COUNTERSIGN_KEY: await scratch.addKey("agent", "A") };
  const { origin } = await serveHere(scratch.env);
  const { call } = await connectStdio(["mcp", "--url", origin], env, { versionNegotiation: { mode: { pin: "2026-07-28" } } });

  expect(await call("snapshot")).toMatchObject({ account: "A" });
  await scratch.json("key", "revoke", "agent-1");
  await expect(call("snapshot")).rejects.toThrow("unknown or revoked");
});

test("standard output is protocol only, and the end of input ends the hosted server after the last answer", async () => {
  const scratch = openScratch();
  const child = spawnBundled("countersign", MCP, { ...scratch.env, COUNTERSIGN_LOG_LEVEL: "debug" });
  child.stdin.end('{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"snapshot"}}\n');
  const [out, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);

  expect(JSON.parse(out)).toMatchObject({ id: 7, result: { structuredContent: { status: "ready" } } });
  expect(status).toBe(0);
  expect(readdirSync(join(scratch.dir, "data", "servers"))).toEqual([]);
});

test("it does not guess between accounts, or start without what it needs", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  await scratch.addAccount("B", 1000);
  const refused = (words: string) => ({ status: 2, out: "", err: expect.stringContaining(words) });

  expect(await scratch.run(...MCP)).toEqual(refused("may trade (A, B)"));
  expect(await scratch.run(...MCP, "--account", "C")).toEqual(refused("C"));
  expect(await scratch.run("mcp", "--url", "https://countersign.invalid")).toEqual(refused("COUNTERSIGN_KEY"));
});
