// @module-tag slow
import { expect, test } from "vitest";
import { z } from "zod";
import { clientOf } from "@/testing/doors/api-client";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";

const LESSON = { id: "open", kind: "lesson", account: "A", source: "review", text: "Spreads are wide at the open." };
const errorOf = ({ status, body }) => `${status} ${body.error?.code}: ${body.error?.message}`;

async function setUp() {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000, { maxPositionQty: 8 });
  const { origin } = await serveApi(scratch.env);
  const as = async (role) => clientOf(origin, await scratch.addKey(role, "A"));
  const agent = await as("agent");
  const snapshot = async () => ({ account: "A", snapshotId: (await agent.post("/snapshots", { account: "A" })).body.id });
  return { agent, as, snapshot };
}

test("an agent remembers, recalls and hands in claims, and each reply fits the published description", async () => {
  const { agent, snapshot } = await setUp();
  const { body: api } = await agent.get("/openapi.json");
  const post = async (path, input) => {
    const { body } = await agent.post(path, input);
    const { schema } = api.paths[path].post.responses[200].content["application/json"];
    expect(z.fromJSONSchema(schema).safeParse(body).error).toBeUndefined();
    return body;
  };

  expect(await post("/memories", LESSON)).toMatchObject({ ...LESSON, replayed: false });
  expect(await post("/memories", LESSON)).toMatchObject({ replayed: true });
  const seen = await snapshot();
  expect(await post("/recalls", { ...seen, query: "spreads" })).toMatchObject({ eligible: ["open"], items: [LESSON] });
  expect(await post("/recalls", { ...seen, query: 'NEAR("dividend* OR' })).toMatchObject({ status: "no_eligible_memory" });
  const items = [
    { id: "chart", basis: "market", source: "charts", symbol: "X", text: "X broke out." },
    { id: "size", basis: "size", source: "sizing", text: "Buy 50." },
  ];
  expect(await post("/claims", { ...seen, parentRequest: "r1", items })).toMatchObject({
    eligible: ["chart"],
    excluded: { size: ["unbound"] },
    capacity: { X: { buy: "8" } },
  });
});

test("a bad item is named, and a batch with one stores nothing", async () => {
  const { agent, as, snapshot } = await setUp();
  const claim = { id: "c", basis: "market", source: "charts", text: "X broke out." };
  const delivery = { ...(await snapshot()), parentRequest: "r1" };
  const deliver = (...items) => agent.post("/claims", { ...delivery, items });

  expect((await (await as("analyst")).post("/memories", LESSON)).status).toBe(403);
  expect(errorOf(await agent.post("/memories", { ...LESSON, acount: "A" }))).toBe("400 invalid_input: acount: unknown key");
  expect(errorOf(await agent.post("/memories", { ...LESSON, text: "x".repeat(8001) }))).toMatch(/^400.*text.*8000/);
  expect(errorOf(await deliver(claim, { ...claim, id: "d", basis: "hunch" }))).toMatch(/^400 invalid_input: items.1.basis/);
  expect((await deliver({ ...claim, text: "X broke down." })).body.eligible).toEqual(["c"]);
  expect((await agent.post("/memories", LESSON)).body.replayed).toBe(false);
  expect(errorOf(await agent.post("/memories", { ...LESSON, text: "Not so." }))).toMatch(/^409 already_exists/);
});

test("the largest batch of claims fits in a body", async () => {
  const { agent, snapshot } = await setUp();
  const items = Array.from({ length: 100 }, (_, n) => ({
    id: `c${n}`,
    basis: "market",
    source: "news",
    text: `${n}`.padEnd(8000, "値"),
  }));
  const { body } = await agent.post("/claims", { ...(await snapshot()), parentRequest: "r1", items });
  expect(body.eligible).toHaveLength(100);
});
