// @module-tag slow

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { decisionIdFor } from "@/lib/core/decision-id";
import { addKey } from "@/lib/features/access/keys";
import { openDesk } from "@/lib/features/desk";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import { clientOf, proposalToBuy } from "@/testing/doors/api-client";
import { spawnBundled, spawnServe } from "@/testing/doors/processes";
import { openScratch } from "@/testing/doors/scratch";
import { originOf } from "@/testing/faults/program";
import { SHARED_DATABASES } from "@/testing/support/database";

const SLOW = { timeout: 120_000 };
const EVENTUALLY = { timeout: 60_000, interval: 250 };

/** `otherEnv` is a second server's. Beside a database server it shares no directory with the first, as on another machine. */
async function openAccount(url, cash, mandate) {
  const scratch = openScratch();
  scratch.env.COUNTERSIGN_DATABASE_URL = url;
  const account = `a-${randomUUID().slice(0, 8)}`;
  await scratch.addAccount(account, cash, mandate);
  const { key } = await scratch.json<{ key: string }>("key", "add", "--role", "agent", "--account", account, "--name", account);
  const otherEnv = url ? { ...scratch.env, COUNTERSIGN_DATA: join(scratch.dir, "other") } : scratch.env;
  return { scratch, account, key, otherEnv };
}

const deskOf = (scratch, url) =>
  openDesk({ location: url ?? join(scratch.dir, "data", "countersign.db"), clock: { nowMs: Date.now }, publicUrl: () => "" });

async function twoServers(url, cash, mandate = {}) {
  const { scratch, account, key, otherEnv } = await openAccount(url, cash, mandate);
  const origins = await Promise.all([originOf(spawnServe(scratch.env)), originOf(spawnServe(otherEnv))]);
  const clients = origins.map((origin) => clientOf(origin, key));
  const proposal = await proposalToBuy(clients[0], account);
  const fiftyAtOnce = (requestIdOf) =>
    Promise.all(
      Array.from({ length: 50 }, (_, n) => clients[n % 2].post("/decisions", { ...proposal, requestId: requestIdOf(n) })),
    );
  return { scratch, account, origins, clients, proposal, fiftyAtOnce };
}

/** Each account has an agent with a key of its own, and cash for all that it will ask. */
async function openFourAccounts(url) {
  const { scratch, account: first, key, otherEnv } = await openAccount(url, 1000, {});
  const agents = [{ account: first, key }];
  for (const account of ["b", "c", "d"].map((letter) => `${first}-${letter}`)) {
    await scratch.addAccount(account, 1000);
    agents.push({ account, key: await scratch.addKey("agent", account) });
  }
  async function setLimits(limits) {
    const { gate, close } = await deskOf(scratch, url);
    const accounts = agents.map(({ account }) => account);
    await setGroup(gate, COMMAND_LINE, groupChangeSchema.parse({ group: `fund-${first}`, accounts, limits }));
    await close();
  }
  return { scratch, agents, otherEnv, setLimits };
}

function tally(replies) {
  const counts = {};
  for (const { body } of replies) {
    const outcome = body.error?.message ?? body.verdict;
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
  return counts;
}

async function killAndRestart(url, moment) {
  const { scratch, account, key, otherEnv } = await openAccount(url, 100, { settleGraceSeconds: 1 });
  const doomed = spawnBundled("dying-server", [moment], scratch.env);
  const death = once(doomed, "exit");
  const first = clientOf(await originOf(doomed), key);
  const proposal = await proposalToBuy(first, account, 3);

  await expect(first.post("/decisions", proposal)).rejects.toThrow();
  expect(await death).toEqual([null, "SIGKILL"]);

  const client = clientOf(await originOf(spawnServe(otherEnv)), key);
  const record = async () => (await client.get(`/decisions/${decisionIdFor(account, "r1")}`)).body;
  return { scratch, client, proposal, record, ledger: () => scratch.json("paper", "ledger", account) };
}

const ONE_ORDER = { orders: 1, open: 0, cash: "70", positions: { X: "3" } };
const SETTLED = { order: { status: "filled", filledQty: "3" }, settled: { cash: "70", positions: { X: "3" } } };

describe.each(SHARED_DATABASES)("on %s", (_, url) => {
  test.for([
    ["cash", 100, {}],
    ["a position limit", 10_000, { maxPositionQty: 10 }],
  ])("two servers given 50 orders at once, with room for 10 by %s, send exactly 10", SLOW, async ([, cash, mandate]) => {
    const { scratch, account, fiftyAtOnce } = await twoServers(url, cash, mandate);

    expect(tally(await fiftyAtOnce((n) => `r${n}`))).toEqual({ allowed: 10, rejected: 40 });

    expect(await scratch.json("paper", "ledger", account)).toEqual({
      orders: 10,
      open: 0,
      cash: `${cash - 100}`,
      positions: { X: "10" },
    });
    expect(await scratch.run("doctor")).toMatchObject({ status: 0 });
  });

  test("two servers given 40 orders from four accounts, with room for 10 in their group, send exactly 10", SLOW, async () => {
    const { scratch, agents, otherEnv, setLimits } = await openFourAccounts(url);
    const origins = await Promise.all([originOf(spawnServe(scratch.env)), originOf(spawnServe(otherEnv))]);

    // Only the last of the room is raced for, so one round can pass by luck. Each raises the limit by 10 orders.
    for (let round = 1; round <= 6; round++) {
      const isGross = round % 2 === 1;
      await setLimits(isGross ? { maxGrossExposure: 100 * round } : { maxAssetExposure: { X: 100 * round } });
      const proposals = await Promise.all(agents.map(({ account, key }) => proposalToBuy(clientOf(origins[0], key), account)));

      const replies = await Promise.all(
        Array.from({ length: 40 }, (_, n) => {
          const client = clientOf(origins[(n + Math.floor(n / 4)) % 2], agents[n % 4].key);
          return client.post("/decisions", { ...proposals[n % 4], requestId: `r${round}-${n}` });
        }),
      );

      let ordersAtVenue = 0;
      for (const { account } of agents) ordersAtVenue += (await scratch.json("paper", "ledger", account)).orders;
      expect(ordersAtVenue).toBe(10 * round);
      expect(tally(replies)).toEqual({ allowed: 10, rejected: 30 });
      const code = isGross ? "group_gross_exposure" : "group_asset_exposure";
      expect(replies.flatMap(({ body }) => body.codes)).toEqual(Array(30).fill(code));
    }
    expect(await scratch.run("doctor")).toMatchObject({ status: 0 });
  });

  test("one request sent 50 times to two servers makes one order, and a revoked key ends at both", SLOW, async () => {
    const { scratch, account, clients, fiftyAtOnce } = await twoServers(url, 1000);

    const replies = await fiftyAtOnce(() => "r1");

    expect(tally(replies)).toEqual({ allowed: 50 });
    expect(new Set(replies.map(({ body }) => body.id)).size).toBe(1);
    expect(replies.filter(({ body }) => !body.replayed)).toHaveLength(1);
    expect(await scratch.json("paper", "ledger", account)).toMatchObject({ orders: 1, positions: { X: "1" } });

    await scratch.json("key", "revoke", account);
    for (const client of clients) expect((await client.post("/snapshots", { account })).status).toBe(401);
  });

  test("two servers that are each asked to approve one held order send it once", SLOW, async () => {
    const { scratch, account, clients, origins, proposal } = await twoServers(url, 1000, { approvalNotional: 10 });
    const { id, hold } = (await clients[0].post("/decisions", proposal)).body;
    const key = await scratch.addKey("operator");

    const approval = { fingerprint: hold?.fingerprint, approve: true };
    const replies = await Promise.all(origins.map((origin) => clientOf(origin, key).post(`/decisions/${id}/approval`, approval)));

    expect(replies.map(({ body }) => body.error?.code ?? body.verdict).sort()).toEqual(["allowed", "not_held"]);
    expect(await scratch.json("paper", "ledger", account)).toMatchObject({ orders: 1 });
  });

  test("two people's keys that approve at once, one at each server, both count and send one order", SLOW, async () => {
    const mandate = { approvalNotional: 10, secondApprovalNotional: 10 };
    const { scratch, account, clients, origins, proposal } = await twoServers(url, 1000, mandate);
    const { id, hold } = (await clients[0].post("/decisions", proposal)).body;
    const { gate, close } = await deskOf(scratch, url);
    const keyOf = async (name) => (await addKey(gate, { name, role: "admin", accounts: null }, { role: "operator" })).key;
    const keys = [await keyOf("ann@example.com"), await keyOf("bob@example.com")];
    await close();
    const approve = (origin, key) =>
      clientOf(origin, key).post(`/decisions/${id}/approval`, { fingerprint: hold?.fingerprint, approve: true });

    expect((await approve(origins[0], await scratch.addKey("operator"))).status).toBe(403);
    expect((await scratch.run("approve", id, "--terms", hold?.fingerprint)).err).toContain("the command line counts as neither");
    const replies = await Promise.all(origins.map((origin, n) => approve(origin, keys[n])));

    expect(replies.map(({ status }) => status)).toEqual([200, 200]);
    expect((await clients[0].get(`/decisions/${id}`)).body).toMatchObject({ verdict: "allowed", hold: { approvals: 2 } });
    expect(await scratch.json("paper", "ledger", account)).toMatchObject({ orders: 1 });
  });

  test("after kill -9 once the venue has the order, a restart adopts it and a retry sends nothing", SLOW, async () => {
    const { scratch, client, proposal, record, ledger } = await killAndRestart(url, "after");

    await expect.poll(record, EVENTUALLY).toMatchObject(SETTLED);
    expect((await client.post("/decisions", proposal)).body).toMatchObject({ replayed: true, ...SETTLED });

    expect(await ledger()).toEqual(ONE_ORDER);
    expect(await scratch.run("doctor")).toMatchObject({ status: 0 });
  });

  test(
    "after kill -9 before the venue has the order, a restart finds it not placed and a retry sends it once",
    SLOW,
    async () => {
      const { scratch, client, proposal, record, ledger } = await killAndRestart(url, "before");

      await expect.poll(record, EVENTUALLY).toMatchObject({ order: { status: "not_placed", filledQty: "0" } });
      expect(await ledger()).toEqual({ orders: 0, open: 0, cash: "100", positions: {} });

      const retries = await Promise.all([client.post("/decisions", proposal), client.post("/decisions", proposal)]);
      expect(tally(retries)).toEqual({ allowed: 2 });
      await expect.poll(record, EVENTUALLY).toMatchObject(SETTLED);
      expect(await ledger()).toEqual(ONE_ORDER);
      expect(await scratch.run("doctor")).toMatchObject({ status: 0 });
    },
  );
});
