import { expect, test, vi } from "vitest";
import { byTopic, replyWith, vectorOf } from "@/testing/fakes/fake-embeddings";
import { openHybridDesk } from "@/testing/support/hybrid-desk";
import { BACKOFF_MS } from "./open-embedder";

vi.setConfig({ testTimeout: 60_000 });
const embedded = ({ memories }) => memories.flatMap(({ id, hybrid }) => (typeof hybrid?.cosine === "number" ? [id] : [])).sort();

test("each trade's words are sent once, in batches, and cut between characters", async () => {
  const { remember, pass, fake } = await openHybridDesk();
  await remember("full", "Earnings", { reasoning: "Momentum", reflection: "Too early" });
  await remember("long", `a${"📈".repeat(3000)}`);
  await remember("wordless", " ");
  for (let n = 0; n < 38; n++) await remember(`t${n}`, `Note ${n}`);
  for (let n = 0; n < 3; n++) await pass();

  expect(fake.received.map(({ input }) => input.length)).toEqual([32, 8]);
  expect(fake.received[0].input.slice(0, 2)).toEqual(["Earnings\nMomentum\nToo early", `a${"📈".repeat(1999)}`]);
});

test.each([503, 400])(
  "what was missed while the endpoint answered everything with %i is embedded once it is back",
  async (status) => {
    const { desk, remember, recall, pass, fake, failures } = await openHybridDesk();
    await remember("first", "Earnings");
    await pass();
    await pass();
    await remember("missed", "Oil");
    fake.answer = () => ({ status, body: {} });
    await pass();
    await pass();
    expect(failures).toHaveLength(1);

    fake.answer = byTopic;
    desk.clock.advanceMs(BACKOFF_MS);
    await pass();
    expect(embedded(await recall())).toEqual(["first", "missed"]);
  },
);

test("a text that the endpoint refuses holds up no other", async () => {
  const { remember, recall, pass, fake } = await openHybridDesk();
  for (const id of ["a", "bad", "c", "d"]) await remember(id, id);
  fake.answer = (input) => (input.includes("bad") ? { status: 413, body: {} } : byTopic(input));
  await pass();
  expect(embedded(await recall())).toEqual(["a", "c", "d"]);
});

test("vectors of another length or another model are never compared, and those of another length are replaced", async () => {
  const { desk, remember, recall, pass, fake } = await openHybridDesk();
  await remember("one", "Earnings");
  await pass();
  await pass();
  fake.answer = (input) => replyWith(input.map((text) => [...vectorOf(text), 0]));
  expect((await recall()).modeReason).toBe("no_vectors");
  await pass();
  expect(embedded(await recall())).toEqual(["one"]);

  await desk.db.commit([{ sql: "UPDATE trade_embeddings SET space = 'another model'", args: [] }]);
  expect((await recall()).modeReason).toBe("no_vectors");
});
