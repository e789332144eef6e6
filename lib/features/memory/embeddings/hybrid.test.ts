// @module-tag slow
import { expect, test, vi } from "vitest";
import { mandateSchema } from "@/lib/core/rules";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { byTopic, replyWith } from "@/testing/fakes/fake-embeddings";
import { ACCOUNT, AGENT, OPERATOR } from "@/testing/support/desk";
import { openHybridDesk } from "@/testing/support/hybrid-desk";
import { recallOutcomes } from "../outcomes/recall-outcomes";
import { BACKOFF_MS } from "./open-embedder";

vi.setConfig({ testTimeout: 60_000 });
const ids = ({ memories }) => memories.map(({ id }) => id);

test("a score is alpha × cosine + (1 − alpha) × the outcome score, and a trade with no words counts as average", async () => {
  const { remember, recall, pass, fake } = await openHybridDesk();
  await remember("same", "Earnings tonight");
  await remember("half", "Earnings and the Fed");
  await remember("other", "Oil is up", { r: 3 });
  await remember("wordless", undefined);
  await pass();

  const plain = await recall({ query: undefined });
  const hybrid = await recall();
  expect(ids(plain)[0]).toBe("other");
  expect(hybrid).toMatchObject({ mode: "hybrid", modeReason: null });
  expect(ids(hybrid)).toEqual(["same", "half", "wordless", "other"]);
  const cosines = { same: 1, half: Math.SQRT1_2, other: 0, wordless: (1 + Math.SQRT1_2) / 3 };
  for (const { id, score } of hybrid.memories) {
    expect(score).toBeCloseTo(0.3 * cosines[id] + 0.7 * plain.memories.find((each) => each.id === id).score, 5);
  }
  expect(hybrid.memories[2].hybrid.cosine).toBeNull();
  expect((await recall({ alpha: 1 })).memories[1].score).toBeCloseTo(Math.SQRT1_2, 5);
  expect(fake.received[0]).toMatchObject({ path: "/v1/embeddings", authorization: "Bearer secret-key", model: "topics" });
});

test("a close trade too old for the pool is found, and a loss keeps its seat however far it is", async () => {
  const { desk, remember, recall, pass } = await openHybridDesk();
  await remember("old", "Earnings tonight");
  desk.clock.advanceMs(86_400_000);
  await remember("loss", "Oil is down", { net: "-10", r: -1 });
  for (let n = 0; n < 11; n++) await remember(`new-${n}`, "Oil is up");
  await pass();

  expect(ids(await recall({ limit: 2, alpha: 0 }))).not.toContain("old");
  expect(ids(await recall({ limit: 2 }))).toEqual(["old", "loss"]);
  expect(ids(await recall({ limit: 2, order: "losses_first" }))).toEqual(["loss", "old"]);
});

test("a perfect match in another account or symbol, or learned later, is not recalled and moves no score", async () => {
  const { desk, remember, recall, pass } = await openHybridDesk();
  await remember("eligible", "Oil is up");
  await remember("wordless", undefined);
  await pass();
  const snapshotId = (await desk.snapshot()).id;
  const before = await recall({ snapshotId });

  const mandate = mandateSchema.parse({ symbols: ["ACME"] });
  await openAccount(desk, OPERATOR, { venue: "paper", id: "other", cash: "1", mandate });
  await remember("later", "Earnings tonight");
  await remember("bolt", "Earnings tonight", { symbol: "BOLT" });
  await remember("foreign", "Earnings tonight", {}, "other");
  await pass();

  expect(await recall({ snapshotId })).toEqual(before);
  expect(ids(await recall()).sort()).toEqual(["eligible", "later", "wordless"]);
  expect((await desk.events("memory.recalled"))[0].body.query).toBe("outcomes in ACME, hybrid: Quarterly results");
});

test("recall says why it is not hybrid, and sends no query that it has no use for", async () => {
  const { desk, remember, recall, pass, fake } = await openHybridDesk();
  await remember("one", "Earnings tonight");
  const unconfigured = await recallOutcomes(desk.gate, AGENT, { account: ACCOUNT, symbol: "ACME", query: "Earnings" });
  expect(unconfigured).toMatchObject({ status: "ok", mode: "outcome", modeReason: "not_configured" });
  expect(await recall()).toMatchObject({ status: "ok", mode: "outcome", modeReason: "no_vectors" });
  await pass();
  expect((await recall({ query: " " })).modeReason).toBe("not_asked");
  expect((await recall({ alpha: 0 })).modeReason).toBe("not_asked");
  expect((await recall({ types: ["semantic"] })).modeReason).toBe("no_vectors");
  expect(fake.received).toHaveLength(1);
});

test.each([
  ["a 429 that repeats the key", { status: 429, body: { error: { message: "Slow, secret-key" } } }, "HTTP 429: Slow, [key]"],
  ["a malformed answer", { status: 200, body: { data: "none" } }, "Invalid JSON"],
  ["a redirect", { status: 307, body: {}, headers: { location: "/elsewhere" } }, "HTTP 307"],
  ["no vector", replyWith([]), "0 vectors for 1 texts"],
  ["a zero vector", replyWith([[0, 0, 0, 0]]), "zero"],
  ["a huge vector", replyWith([Array(4097).fill(1)]), "the limit is 4096"],
])("after %s, recall ranks by outcome, leaves the endpoint alone a while, and then recovers", async (_, reply, cause) => {
  const { desk, remember, recall, pass, fake, failures } = await openHybridDesk();
  await remember("one", "Earnings tonight");
  await pass();
  fake.answer = () => reply;

  const plain = await recall({ query: undefined });
  expect(await recall()).toEqual({ ...plain, modeReason: "endpoint_failed" });
  expect(failures).toEqual([expect.stringContaining(cause)]);
  fake.answer = byTopic;
  expect((await recall()).modeReason).toBe("endpoint_failed");
  expect(fake.received).toHaveLength(2);
  desk.clock.advanceMs(BACKOFF_MS);
  expect((await recall()).mode).toBe("hybrid");
});

test("a silent endpoint is given up on", async () => {
  const { remember, recall, pass, fake, failures } = await openHybridDesk(50);
  await remember("one", "Earnings tonight");
  await pass();
  fake.answer = () => "silence";
  expect(await recall()).toMatchObject({ status: "ok", modeReason: "endpoint_failed" });
  expect(failures[0]).toContain("no answer in 50 ms");
});

test("a query that the endpoint refuses does not switch it off for the next", async () => {
  const { remember, recall, pass, fake } = await openHybridDesk();
  await remember("one", "Earnings tonight");
  await pass();
  fake.answer = ([text]) => (text === "bad" ? { status: 400, body: {} } : byTopic([text]));
  expect((await recall({ query: "bad" })).modeReason).toBe("endpoint_failed");
  expect((await recall()).mode).toBe("hybrid");
});
