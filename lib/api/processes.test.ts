import { once } from "node:events";
import { expect, test } from "vitest";
import { openScratch } from "@/lib/cli/testing/scratch";
import { decisionIdFor } from "@/lib/core/decision-id";
import { clientOf, proposalToBuy } from "./testing/client";
import { originOf, spawnServe, spawnSource } from "./testing/processes";

const SLOW = { timeout: 120_000 };
const EVENTUALLY = { timeout: 60_000, interval: 250 };

async function twoServers(cash, mandate = {}) {
  const scratch = openScratch();
  await scratch.addAccount("A", cash, mandate);
  const key = await scratch.addKey("agent", "A");
  const origins = await Promise.all([originOf(spawnServe(scratch.env)), originOf(spawnServe(scratch.env))]);
  const clients = origins.map((origin) => clientOf(origin, key));
  const proposal = await proposalToBuy(clients[0], "A");
  const fiftyAtOnce = (requestIdOf) =>
    Promise.all(
      Array.from({ length: 50 }, (_, n) => clients[n % 2].post("/decisions", { ...proposal, requestId: requestIdOf(n) })),
    );
  return { scratch, clients, fiftyAtOnce };
}

function tally(replies) {
  const counts = {};
  for (const { body } of replies) {
    const outcome = body.error?.message ?? body.verdict;
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
  return counts;
}

test.for([
  ["cash", 100, {}],
  ["a position limit", 10_000, { maxPositionQty: 10 }],
])("two servers given 50 orders at once, with room for 10 by %s, send exactly 10", SLOW, async ([, cash, mandate]) => {
  const { scratch, fiftyAtOnce } = await twoServers(cash, mandate);

  expect(tally(await fiftyAtOnce((n) => `r${n}`))).toEqual({ allowed: 10, rejected: 40 });

  expect(await scratch.json("paper", "ledger", "A")).toEqual({
    orders: 10,
    open: 0,
    cash: `${cash - 100}`,
    positions: { X: "10" },
  });
  expect(await scratch.run("doctor")).toMatchObject({ status: 0 });
});

test("one request sent 50 times to two servers makes one order, and a revoked key ends at both", SLOW, async () => {
  const { scratch, clients, fiftyAtOnce } = await twoServers(1000);

  const replies = await fiftyAtOnce(() => "r1");

  expect(tally(replies)).toEqual({ allowed: 50 });
  expect(new Set(replies.map(({ body }) => body.id)).size).toBe(1);
  expect(replies.filter(({ body }) => !body.replayed)).toHaveLength(1);
  expect(await scratch.json("paper", "ledger", "A")).toMatchObject({ orders: 1, positions: { X: "1" } });

  await scratch.json("key", "revoke", "agent-1");
  for (const client of clients) expect((await client.post("/snapshots", { account: "A" })).status).toBe(401);
});

async function killAndRestart(moment) {
  const scratch = openScratch();
  await scratch.addAccount("A", 100, { settleGraceSeconds: 1 });
  const key = await scratch.addKey("agent", "A");
  const doomed = spawnSource("lib/api/testing/dying-server.ts", [moment], scratch.env);
  const death = once(doomed, "exit");
  const first = clientOf(await originOf(doomed), key);
  const proposal = await proposalToBuy(first, "A", 3);

  await expect(first.post("/decisions", proposal)).rejects.toThrow();
  expect(await death).toEqual([null, "SIGKILL"]);

  const client = clientOf(await originOf(spawnServe(scratch.env)), key);
  const record = async () => (await client.get(`/decisions/${decisionIdFor("A", "r1")}`)).body;
  return { scratch, client, proposal, record, ledger: () => scratch.json("paper", "ledger", "A") };
}

const ONE_ORDER = { orders: 1, open: 0, cash: "70", positions: { X: "3" } };
const SETTLED = { order: { status: "filled", filledQty: "3" }, settled: { cash: "70", positions: { X: "3" } } };

test("after kill -9 once the venue has the order, a restart adopts it and a retry sends nothing", SLOW, async () => {
  const { scratch, client, proposal, record, ledger } = await killAndRestart("after");

  await expect.poll(record, EVENTUALLY).toMatchObject(SETTLED);
  expect((await client.post("/decisions", proposal)).body).toMatchObject({ replayed: true, ...SETTLED });

  expect(await ledger()).toEqual(ONE_ORDER);
  expect(await scratch.run("doctor")).toMatchObject({ status: 0 });
});

test("after kill -9 before the venue has the order, a restart finds it not placed and a retry sends it once", SLOW, async () => {
  const { scratch, client, proposal, record, ledger } = await killAndRestart("before");

  await expect.poll(record, EVENTUALLY).toMatchObject({ order: { status: "not_placed", filledQty: "0" } });
  expect(await ledger()).toEqual({ orders: 0, open: 0, cash: "100", positions: {} });

  const retries = await Promise.all([client.post("/decisions", proposal), client.post("/decisions", proposal)]);
  expect(tally(retries)).toEqual({ allowed: 2 });
  await expect.poll(record, EVENTUALLY).toMatchObject(SETTLED);
  expect(await ledger()).toEqual(ONE_ORDER);
  expect(await scratch.run("doctor")).toMatchObject({ status: 0 });
});
