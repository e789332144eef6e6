// @module-tag slow
import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { clientOf, proposalToBuy } from "@/testing/doors/api-client";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";

async function setUp({ mandate = {}, env = {} } = {}) {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000, mandate);
  await scratch.addAccount("B", 1000);
  const key = await scratch.addKey("agent", "A");
  const { origin, clock } = await serveApi({ ...scratch.env, ...env });
  const as = async (role, ...accounts) => clientOf(origin, await scratch.addKey(role, ...accounts));
  const ordersSent = async () => (await scratch.json("paper", "ledger", "A")).orders;
  return { scratch, origin, clock, key, as, ordersSent, agent: clientOf(origin, key) };
}

const errorOf = ({ status, body }) => `${status} ${body.error?.code}: ${body.error?.message}`;

describe("decisions", () => {
  test("an agent trades in two calls, and each reply fits the published description", async () => {
    const { agent, origin, ordersSent } = await setUp();
    const { body: api } = await clientOf(origin).get("/openapi.json");
    const expectDescribed = (path, method, { body }) => {
      const { schema } = api.paths[path][method].responses[200].content["application/json"];
      expect(z.fromJSONSchema(schema).safeParse(body).error).toBeUndefined();
    };

    const proposal = await proposalToBuy(agent, "A", 2);
    expect((await agent.post("/evaluations", proposal)).body).toMatchObject({ verdict: "allowed", order: null });
    expect(await ordersSent()).toBe(0);
    const decision = await agent.post("/decisions", proposal);
    const list = await agent.get("/decisions?limit=1&verdict=allowed&symbol=");

    expect(decision.body).toMatchObject({ verdict: "allowed", agent: "agent-1", order: { qty: "2" } });
    expect(await ordersSent()).toBe(1);
    expect(list.body.items).toMatchObject([{ id: decision.body.id, url: decision.body.url }]);
    expect((await agent.get(`/decisions?cursor=${list.body.nextCursor}`)).body.items).toMatchObject([{ kind: "evaluation" }]);
    expectDescribed("/decisions", "post", decision);
    expectDescribed("/decisions", "get", list);
    expectDescribed("/decisions/{id}", "get", await agent.get(`/decisions/${decision.body.id}`));
    expectDescribed("/snapshots", "post", await agent.post("/snapshots", { account: "A" }));
    expectDescribed("/health", "get", await clientOf(origin).get("/health"));
  });

  test("only an operator of the account approves, and only the terms that were held", async () => {
    const { agent, as, ordersSent } = await setUp({ mandate: { approvalNotional: 5 } });
    const { id, hold } = (await agent.post("/decisions", await proposalToBuy(agent, "A"))).body;
    const approve = (client, fingerprint = hold.fingerprint) =>
      client.post(`/decisions/${id}/approval`, { fingerprint, approve: true });
    const operator = await as("operator");

    expect((await approve(agent)).status).toBe(403);
    expect((await approve(await as("analyst"))).status).toBe(403);
    expect((await approve(await as("operator", "B"))).status).toBe(404);
    expect(errorOf(await approve(operator, "other"))).toMatch(/^409 terms_mismatch/);
    expect(await ordersSent()).toBe(0);
    expect((await approve(operator)).body).toMatchObject({ verdict: "allowed", hold: { status: "approved" } });
    expect(errorOf(await approve(operator))).toMatch(/^409 not_held/);
    expect(await ordersSent()).toBe(1);
  });

  test("an agent cannot tell another's account or decision from a missing one", async () => {
    const { agent, as } = await setUp();
    const other = await as("agent", "B");
    const { id } = (await other.post("/decisions", await proposalToBuy(other, "B"))).body;
    const absent = "0".repeat(id.length);

    const foreign = errorOf(await agent.get(`/decisions/${id}`));
    expect(foreign).toMatch(/^404 not_found/);
    expect(foreign.replace(id, absent)).toBe(errorOf(await agent.get(`/decisions/${absent}`)));
    const snapshotOf = async (account) => errorOf(await agent.post("/snapshots", { account }));
    expect(await snapshotOf("B")).toMatch(/^403 forbidden/);
    expect(await snapshotOf("B")).toBe(await snapshotOf("missing"));
    expect((await agent.post("/decisions", await proposalToBuy(other, "B"))).status).toBe(403);
    expect((await agent.get("/decisions")).body).toEqual({ items: [], nextCursor: null, receipt: expect.anything() });
    expect((await agent.get("/decisions?account=B")).status).toBe(403);
  });
});

describe("bad input", () => {
  test("is named, and stores nothing", async () => {
    const { agent } = await setUp();
    const proposal = await proposalToBuy(agent, "A");
    const withAction = (fields) => agent.post("/decisions", { ...proposal, action: { ...proposal.action, ...fields } });

    expect(errorOf(await withAction({ qty: -1 }))).toBe("400 invalid_input: action.qty: must be greater than 0");
    expect(errorOf(await withAction({ stoploss: 9 }))).toBe("400 invalid_input: action.stoploss: unknown key");
    expect(errorOf(await agent.post("/decisions", '{\n  "account": A\n}'))).toMatch(
      /^400 invalid_input: body, line 2, column 14/,
    );
    expect(errorOf(await agent.get("/decisions?verdict=fine"))).toMatch(/^400 invalid_input: verdict/);
    expect(errorOf(await agent.get("/decisions?limit=1&limit=2"))).toBe("400 invalid_input: limit: it is given twice.");
    expect(errorOf(await agent.get("/snapshots"))).toMatch(/^404 not_found.*It takes POST/);
    expect((await agent.get("/decisions")).body.items).toEqual([]);
  });

  test("a 5 MB prompt fits, as does half an emoji, and a larger body is refused with the limit", async () => {
    const { agent } = await setUp();
    const proposal = await proposalToBuy(agent, "A");
    const withPrompt = (bytes) =>
      agent.post("/decisions", { ...proposal, model: { name: "m", prompt: "x".repeat(bytes), params: { stop: ["\ud83d"] } } });

    expect(errorOf(await withPrompt(9_000_000))).toMatch(/^413 too_large.*8 MiB/);
    expect(errorOf(await agent.post("/snapshots", " ".repeat(70_000)))).toMatch(/^413 too_large.*64 KiB/);
    expect((await withPrompt(5 * 1024 * 1024)).body).toMatchObject({ verdict: "allowed", replayed: false });
  });

  const HUGE = 30_000_000;
  test.for([
    ["its length", `Content-Length: ${HUGE}\r\n\r\n`, ""],
    ["no length", `Transfer-Encoding: chunked\r\n\r\n${HUGE.toString(16)}\r\n`, "\r\n0\r\n\r\n"],
  ])("a client that sends a huge body with %s before it reads still gets the 413", async ([, start, end]) => {
    const { origin, key } = await setUp();
    const socket = connect(Number(new URL(origin).port), "127.0.0.1").pause();
    const head = `POST /api/v1/decisions HTTP/1.1\r\nHost: x\r\nConnection: close\r\nAuthorization: Bearer ${key}\r\n`;

    socket.write(head + start + " ".repeat(HUGE) + end);
    await once(socket, "drain");

    expect(await text(socket)).toMatch(/^HTTP\/1.1 413.*"too_large"/s);
  });
});

describe("rate", () => {
  test("a key over its rate is told when to come back, and other keys go on", async () => {
    const { agent, as, clock } = await setUp({ env: { COUNTERSIGN_RATE_LIMIT: "2" } });
    const ask = (client) => client.post("/snapshots", { account: "A" });
    for (let n = 0; n < 4; n++) expect((await ask(agent)).status).toBe(200);

    const refused = await ask(agent);
    expect(errorOf(refused)).toMatch(/^429 rate_limited.*2 requests a second/);
    expect(refused.headers.get("retry-after")).toBe("1");
    expect((await ask(await as("agent", "A"))).status).toBe(200);
    clock.advanceMs(1000);
    expect((await ask(agent)).status).toBe(200);
  });

  test("wrong keys are slowed down without locking out a good one", async () => {
    const { agent, origin } = await setUp();
    expect(errorOf(await clientOf(origin).get("/decisions"))).toMatch(/^401 unauthorized.*Bearer/);
    const wrong = clientOf(origin, "cs_wrong");
    for (let n = 1; n < 60; n++) expect((await wrong.get("/decisions")).status).toBe(401);

    expect((await wrong.get("/decisions")).status).toBe(429);
    expect((await agent.post("/snapshots", { account: "A" })).status).toBe(200);
  });
});

describe("the quote feed", () => {
  const quote = (symbol) => ({ symbol, bid: 20, ask: 20 });
  const snapshotOf = async (agent) => (await agent.post("/snapshots", { account: "A" })).body;

  test("sets quotes that age, and is for a feed key alone", async () => {
    const { agent, as, clock } = await setUp();
    const feed = await as("feed");

    expect((await agent.post("/paper/quotes", quote("X"))).status).toBe(403);
    expect((await feed.get("/decisions")).status).toBe(403);
    expect((await feed.post("/paper/quotes", quote("X"))).body).toEqual({ accepted: 1 });
    expect(await snapshotOf(agent)).toMatchObject({ status: "ready", capacity: { X: { buy: "50" } } });
    clock.advanceMs(61_000);
    expect((await snapshotOf(agent)).codes).toEqual(["quote_stale"]);
  });

  test("a key for one account cannot move a price that another trades on", async () => {
    const { agent, as } = await setUp({ mandate: { symbols: ["X", "Y"] } });
    const feed = await as("feed", "A");

    expect(errorOf(await feed.post("/paper/quotes", { quotes: [quote("Y"), quote("X")] }))).toMatch(
      /^403 forbidden: quotes.1.symbol/,
    );
    expect((await snapshotOf(agent)).status).toBe("partial");
    expect((await feed.post("/paper/quotes", { quotes: [quote("Y")] })).status).toBe(200);
    expect((await snapshotOf(agent)).capacity).toMatchObject({ X: { buy: "100" }, Y: { buy: "50" } });
  });
});
