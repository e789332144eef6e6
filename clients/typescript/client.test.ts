// @module-tag slow
import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";
import { faultyNetwork } from "@/testing/fakes/faulty-network.js";
import { createClient } from "./index.js";

const BUY = { type: "order", symbol: "X", side: "buy", qty: 2 } as const;

async function setUp(mandate = {}, options = {}) {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000, mandate);
  const network = await faultyNetwork((await serveApi(scratch.env)).origin);
  const key = await scratch.addKey("agent", "A");
  const client = createClient({ url: `${network.url}/api/v1/`, key: `${key}\n`, account: "A", retryDelayMs: 1, ...options });
  const patient = createClient({ url: network.url, key, account: "A" });
  const buy = { snapshotId: (await patient.snapshot()).id, action: BUY };
  return { scratch, network, client, buy, ledger: () => scratch.json("paper", "ledger", "A") };
}

test("lost, cut, late and failed replies make one order, and a 429 is waited out", { tags: "slow" }, async () => {
  const { client, network, buy, ledger } = await setUp({}, { timeoutMs: 1500, retries: 20 });
  network.faults.push("drop", "502", "cut", "hang", "429");

  expect(await client.propose(buy)).toMatchObject({ verdict: "allowed", replayed: true, order: { status: "filled" } });

  expect(await ledger()).toMatchObject({ orders: 1, positions: { X: "2" } });
  expect(new Set(network.seen.map(({ body }) => body)).size).toBe(1);
  expect(network.seen[5].atMs - network.seen[4].atMs).toBeGreaterThan(900);
});

test("a used-up quota is not tried again, however short its Retry-After", async () => {
  const { client, network, buy } = await setUp({}, { retries: 5 });
  network.faults.push("quota");
  await expect(client.propose(buy)).rejects.toMatchObject({ code: "quota_exceeded", status: 429, outcomeUnknown: false });
  expect(network.seen).toHaveLength(1);
});

test("giving up names the request id, and repeating it finds the order", async () => {
  const { client, network, buy, ledger } = await setUp({}, { retries: 1 });
  network.faults.push("drop", "drop");

  const error = await client.propose(buy).catch((thrown) => thrown);

  expect(error).toMatchObject({ code: "unreachable", outcomeUnknown: true, message: expect.stringContaining(error.requestId) });
  expect(await client.propose({ ...buy, requestId: error.requestId })).toMatchObject({ verdict: "allowed", replayed: true });
  expect(await ledger()).toMatchObject({ orders: 1 });
});

test("a refusal is not retried, a redirect is not followed, and neither ends an earlier doubt", async () => {
  const { client, network, buy } = await setUp();
  await expect(client.propose({ ...buy, action: { ...BUY, stopLoss: Number.NaN } })).rejects.toMatchObject({
    code: "invalid_input",
    status: 400,
    outcomeUnknown: false,
    message: expect.stringContaining("action.stopLoss"),
  });
  network.faults.push("redirect", "drop", "401");
  await expect(client.propose(buy)).rejects.toMatchObject({ code: "bad_reply", status: 307 });
  expect(network.seen).toHaveLength(2);
  await expect(client.propose(buy)).rejects.toMatchObject({ code: "unauthorized", outcomeUnknown: true });
});

test("an account of null is refused, and no order goes to the client's own account", async () => {
  const { client, buy, ledger } = await setUp();

  await expect(client.propose({ ...buy, account: null })).rejects.toMatchObject({ code: "invalid_input" });

  expect(await ledger()).toMatchObject({ orders: 0 });
});

test("an abort says whether anything had been sent", async () => {
  const { client, network, buy } = await setUp();
  await expect(client.propose(buy, { signal: AbortSignal.abort() })).rejects.toMatchObject({ outcomeUnknown: false });
  expect(network.seen).toEqual([]);

  network.faults.push("hang");
  const control = new AbortController();
  const result = client.propose({ ...buy, requestId: "r1" }, { signal: control.signal }).catch((thrown) => thrown);
  await expect.poll(() => network.seen, { timeout: 20_000 }).toHaveLength(1);
  control.abort();
  expect(await result).toMatchObject({ code: "aborted", outcomeUnknown: true, requestId: "r1" });
});

test("a wait times out, can be aborted, rides out an outage and ends with the approval", async () => {
  const { client, network, buy, scratch } = await setUp({ approvalNotional: 10 }, { retries: 0 });
  const held = await client.propose(buy);
  expect(await client.waitForApproval(held, { timeoutMs: 20 })).toMatchObject({ hold: { status: "waiting" } });
  await expect(client.waitForApproval(held, { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ code: "aborted" });

  network.faults.push("drop", "502", "drop");
  const waiting = client.waitForApproval(held, { everyMs: 20 });
  await scratch.json("approve", held.id, "--terms", held.hold.fingerprint);

  expect(await waiting).toMatchObject({ verdict: "allowed", hold: { status: "approved" }, order: { qty: "2" } });
});

test("evaluations, memory and claims reach the client's account", async () => {
  const { client, buy, ledger } = await setUp();
  const { snapshotId } = buy;
  expect(await client.evaluate(buy)).toMatchObject({ kind: "evaluation", verdict: "allowed" });
  expect(await ledger()).toMatchObject({ orders: 0 });
  expect(await client.remember({ id: "m", kind: "lesson", source: "me", text: "Wide spreads." })).toMatchObject({ account: "A" });
  expect(await client.recall({ query: "spreads" })).toMatchObject({ eligible: ["m"] });
  const items = [{ id: "c", basis: "size", source: "sizer", text: "Buy 50." }];
  expect(await client.claims({ snapshotId, parentRequest: "r", items })).toMatchObject({ excluded: { c: ["unbound"] } });
});

test.each([
  ["url", undefined],
  ["url", "localhost:4400"],
  ["url", "https://me:secret@countersign.invalid"],
  ["key", undefined],
  ["key", "cs_\nsecret"],
  ["account", ""],
  ["retries", Number.NaN],
  ["timeoutMs", 2 ** 31],
])("a bad %s (%j) is named, and not repeated", (name, value) => {
  const options = { url: "https://countersign.invalid", key: "cs_1", account: "A", [name]: value };
  expect(() => createClient(options)).toThrow(new RegExp(`^${name}: expected(?!.*secret)`));
});
