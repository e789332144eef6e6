// @module-tag slow
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { clientOf } from "@/testing/doors/api-client";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";

const account = "own";
const PATIENCE = { timeout: 20_000, interval: 100 };

async function serveFeed() {
  const scratch = openScratch();
  const mandate = scratch.file("mandate.json", JSON.stringify({ symbols: ["ACME"], maxOrderNotional: 1000 }));
  await scratch.json("account", "add", account, "--venue", "feed", "--mandate", mandate);
  const [feedKey, agentKey] = [await scratch.addKey("feed", account), await scratch.addKey("agent", account)];
  const { origin, clock } = await serveApi(scratch.env);
  // The example dates its fills by the real clock.
  clock.nowMs = Date.now;
  function runExample(key) {
    const env = { ...process.env, COUNTERSIGN_URL: origin, COUNTERSIGN_KEY: key };
    const child = spawn("python3", ["examples/feed.py", account, "--every", "0.1"], { env });
    onTestFinished(() => void child.kill());
    return child;
  }
  return { scratch, origin, feedKey, agentKey, runExample };
}

test("the Python example feeds an account, fills an allowed order and closes it", async () => {
  const { origin, feedKey, agentKey, runExample } = await serveFeed();
  runExample(feedKey);
  const agent = clientOf(origin, agentKey);
  const snapshot = async () => (await agent.post("/snapshots", { account })).body;
  await expect.poll(async () => (await snapshot()).status, PATIENCE).toBe("ready");

  async function settled(requestId, action) {
    const { body } = await agent.post("/decisions", { account, requestId, action, snapshotId: (await snapshot()).id });
    expect(body.verdict).toBe("allowed");
    const read = async () => (await agent.get(`/decisions/${body.id}`)).body.settled;
    await expect.poll(read, PATIENCE).not.toBeNull();
    return read();
  }
  const buy = { type: "order", symbol: "ACME", side: "buy", qty: 3 };
  expect(await settled("r1", buy)).toEqual({ cash: "9699.7", positions: { ACME: "3" } });
  expect(await settled("r2", { type: "close", symbol: "ACME" })).toEqual({ cash: "9999.4", positions: {} });
});

test("the example stops with the server's reason when its key is not a feed key", { timeout: 30_000 }, async () => {
  const { agentKey, runExample } = await serveFeed();
  const child = runExample(agentKey);
  const [complaint, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  expect([status, complaint.join("")]).toEqual([1, expect.stringMatching(/^403: .*forbidden/)]);
});

test("a misspelt key, or an account at another venue, is refused by name", async () => {
  const { scratch, origin } = await serveFeed();
  await scratch.addAccount("paper", 100);
  const feed = clientOf(origin, await scratch.addKey("feed"));
  const errorOf = async (body) => (await feed.post("/feed/pushes", body)).body.error.message;
  expect(await errorOf({ account, fils: [] })).toBe("fils: unknown key");
  expect(await errorOf({ account: "paper" })).toBe('account: the venue of "paper" is paper, not a feed.');
});
