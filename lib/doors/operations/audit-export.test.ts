// @module-tag slow
import { expect, test, vi } from "vitest";
import { clientOf } from "@/testing/doors/api-client";
import { serveHere } from "@/testing/doors/mcp-client";
import { openScratch } from "@/testing/doors/scratch";

vi.setConfig({ testTimeout: 90_000 });

test("records are streamed as an array or as lines, within the key's accounts and dates", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  await scratch.json("import", "examples/fills.csv", "--account", "journal");
  const [agent, all] = [await scratch.addKey("agent", "A"), await scratch.addKey("analyst")];
  const { origin } = await serveHere(scratch.env);
  const client = clientOf(origin, agent);
  const snapshotId = (await client.post("/snapshots", { account: "A" })).body.id;
  const abstain = (n) => ({ account: "A", snapshotId, requestId: `r${n}`, strategy: `s${n % 2}`, action: { type: "no_trade" } });
  await Promise.all(Array.from({ length: 110 }, (_, n) => client.post("/decisions", abstain(n))));
  const get = (path, key) => fetch(origin + path, { headers: key ? { authorization: `Bearer ${key}` } : {} });
  const json = async (path, key) => (await get(path, key)).json();

  const own = await json("/audit/export", agent);
  expect(new Set(own.map(({ record_id }) => record_id)).size).toBe(110);
  expect(new Set(own.map(({ account, decision_type }) => `${account} ${decision_type}`))).toEqual(new Set(["A SKIP"]));
  const lines = own.map((record) => `${JSON.stringify(record)}\n`).join("");
  for (const path of ["/audit/export-jsonl", "/audit/export?format=jsonl", "/api/v1/audit/export-jsonl"]) {
    expect(await (await get(path, agent)).text()).toBe(lines);
  }
  expect(await json("/audit/export?strategy=s1", agent)).toHaveLength(55);
  expect(await json("/audit/export?strategy=none", agent)).toEqual([]);

  const trades = await json("/audit/export?account=journal", all);
  expect(await json("/audit/export", all)).toHaveLength(110 + trades.length);
  const [start, end] = [trades[6].timestamp, trades[3].timestamp];
  expect(await json(`/audit/export?start=${start}&end=${end}`, all)).toEqual(trades.slice(4, 7));
  expect(await json(`/audit/export?end=${end}&limit=1`, all)).toEqual([trades[4]]);

  expect((await get("/audit/export")).status).toBe(401);
  expect((await get("/audit/export?account=journal", agent)).status).toBe(403);
  expect((await get("/audit/export?account=absent", all)).status).toBe(404);
  expect((await json("/audit/export?start=2026-02-30", all)).error.message).toMatch(/^start: expected a date/);
  expect((await json("/audit/export?limit=100001", all)).error.message).toMatch(/^limit: /);
});
