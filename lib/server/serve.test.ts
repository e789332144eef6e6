// @module-tag slow

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { clientOf, proposalToBuy } from "@/testing/doors/api-client";
import { spawnServe } from "@/testing/doors/processes";
import { openScratch } from "@/testing/doors/scratch";
import { startFakeAlpaca } from "@/testing/fakes/alpaca/fake-alpaca";
import { originOf } from "@/testing/faults/program";
import { listen } from "./http/listen";

const SLOW = { timeout: 120_000 };

async function serve(env) {
  const child = spawnServe(env);
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const logs = () =>
    stderr
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return { child, logs, closed: once(child, "close"), origin: await originOf(child) };
}

/** A way to the fake broker on which an order waits until the test lets it go on. */
async function slowRoadTo(url) {
  const road = createServer((request, response) => {
    const { method, headers } = request;
    const goOn = () =>
      request.pipe(
        forward(url + request.url, { method, headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
        ),
      );
    if (method === "POST") road.emit("order", goOn);
    else goOn();
  });
  onTestFinished(() => road.close().closeAllConnections());
  return { road, ...(await listen(road, "127.0.0.1", 0)) };
}

test("SIGTERM with an order on its way lets it arrive, answers the agent and exits with 0", SLOW, async () => {
  const fake = await startFakeAlpaca({ symbols: { X: { bid: 10, ask: 10 } } });
  onTestFinished(fake.close);
  const { road, origin: roadUrl } = await slowRoadTo(fake.url);
  const scratch = openScratch();
  Object.assign(scratch.env, fake.env, { COUNTERSIGN_ALPACA_URL: roadUrl });
  const mandate = scratch.file("mandate.json", '{"symbols": ["X"]}');
  await scratch.json("account", "add", "A", "--venue", "alpaca", "--account-id", fake.accountId, "--mandate", mandate);
  const { child, origin, logs, closed } = await serve(scratch.env);
  const agent = clientOf(origin, await scratch.addKey("agent", "A"));
  const reply = agent.post("/decisions", await proposalToBuy(agent, "A", 2));
  const [goOn] = await once(road, "order");

  child.kill("SIGTERM");
  await expect.poll(logs, { timeout: 8000 }).toContainEqual(expect.objectContaining({ signal: "SIGTERM" }));
  goOn();

  expect((await reply).body).toMatchObject({ verdict: "allowed", order: { status: "filled", filledQty: "2" } });
  expect(await closed).toEqual([0, null]);
  expect(fake.orders()).toHaveLength(1);
  expect(logs().at(-1)).toMatchObject({ level: 30, msg: "Stopped" });
});

test("an agent's look at a decision is its last call in the metrics, and an operator's is not", SLOW, async () => {
  const scratch = openScratch();
  for (const account of ["A", "B"]) await scratch.addAccount(account, 1000);
  const [agentKey, operatorKey] = [await scratch.addKey("agent", "A", "B"), await scratch.addKey("operator")];
  const { origin } = await serve(scratch.env);
  const operator = clientOf(origin, operatorKey);
  const { id } = (await operator.post("/decisions", await proposalToBuy(operator, "B"))).body;
  const calledFrom = Date.now() / 1000;
  await clientOf(origin, agentKey).get(`/decisions/${id}`);

  async function lastCalls() {
    const metrics = await (await fetch(`${origin}/metrics`, { headers: { authorization: `Bearer ${operatorKey}` } })).text();
    return [...metrics.matchAll(/^countersign_agent_last_call_timestamp_seconds(\S+) (\S+)$/gm)].map(([, labels, at]) => [
      labels,
      Number(at) >= calledFrom && Number(at) <= Date.now() / 1000,
    ]);
  }
  await expect.poll(lastCalls, { timeout: 10_000 }).toEqual([['{account="B",evidence="paper",agent="agent-1"}', true]]);
});

test("a server tells its readiness to anyone, its metrics to a key of all accounts, and no secret to its log", SLOW, async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000, { approvalNotional: 15 });
  await scratch.addAccount("B", 1000);
  const [agentKey, monitorKey] = [await scratch.addKey("agent", "A"), await scratch.addKey("analyst")];
  const { origin, logs } = await serve({ ...scratch.env, COUNTERSIGN_LOG_LEVEL: "debug" });
  const get = (path, key = "") => fetch(origin + path, { headers: { authorization: `Bearer ${key}` } });
  const agent = clientOf(origin, agentKey);
  await agent.post("/decisions", await proposalToBuy(agent, "A", 1));
  await agent.post("/decisions", { ...(await proposalToBuy(agent, "A", 2)), requestId: "r2" });
  await get("/setup?token=hush");

  const ready = await get("/ready");
  expect([ready.status, await ready.json()]).toEqual([200, { status: "ready" }]);
  expect(ready.headers.get("cross-origin-resource-policy")).toBe("same-origin");
  expect((await get("/metrics")).status).toBe(401);
  expect((await get("/metrics", agentKey)).status).toBe(403);
  expect((await get("/metrics", await scratch.addKey("feed"))).status).toBe(403);
  const metrics = await get("/metrics", monitorKey);
  expect(metrics.headers.get("content-type")).toContain("version=0.0.4");
  expect((await metrics.text()).split("\n")).toEqual(
    expect.arrayContaining([
      'countersign_accounts{evidence="paper"} 2',
      'countersign_accounts{evidence="live"} 0',
      'countersign_account_equity{account="B",evidence="paper",currency="USD"} 1000',
      'countersign_holds_waiting{evidence="paper"} 1',
      'countersign_decisions{evidence="paper",verdict="allowed"} 1',
      'countersign_decisions{evidence="paper",verdict="held"} 1',
      'countersign_request_duration_seconds_count{door="api",status="200"} 4',
    ]),
  );
  await expect.poll(logs).toContainEqual(expect.objectContaining({ method: "GET", path: "/setup", status: 404 }));
  expect(JSON.stringify(logs())).not.toMatch(new RegExp(`hush|${agentKey}`));
});
