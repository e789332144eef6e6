// @module-tag slow
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { can } from "@/lib/core/actor";
import { openDesk } from "@/lib/features/desk";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import { halt, resume } from "@/lib/gate/operate/halt";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { clientOf } from "@/testing/doors/api-client";
import { arbitraryInput } from "@/testing/doors/arbitrary-input";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";
import { OPERATOR } from "@/testing/support/desk";
import { ROUTES } from "./routes";

const OWN = "own-account";
const WORDS = "spread tight";
const BUY = { type: "order", symbol: "X", side: "buy", qty: 1 };
const CLAIM = { id: "c", basis: "market", source: "charts", text: WORDS };
/** Trades are in whole numbers, so every balance of an account ends the same way. */
const FRACTIONS = { known: ".49317", hidden: ".86251", own: ".27543" };
const GROUP_LIMIT = "77731.19";
const CALLS_PER_ROUTE = 60;

async function mustPost(client, path, body) {
  const reply = await client.post(path, body);
  expect(reply.body.error).toBeUndefined();
  return reply.body;
}

/** Gives an account some of everything. All its words hold its tag. */
async function fillAccount(scratch, origin, tag) {
  const account = `${tag}-account`;
  const client = clientOf(origin, await scratch.addKey("agent", account));
  const post = (path, body) => mustPost(client, path, { account, ...body });
  const said = (id) => ({ id: `${tag}-${id}`, source: `${tag}-source`, text: `${WORDS} ${tag}-words ${id}` });

  const { id: snapshotId } = await post("/snapshots", {});
  const requestId = `${tag}-request`;
  await post("/memories", { ...said("old"), kind: "lesson" });
  await post("/memories", { ...said("new"), kind: "lesson", supersedes: `${tag}-old` });
  await post("/memories", { ...said("cash"), kind: "observation", symbol: "X", snapshotId });
  await post("/memories", { ...said("past"), kind: "decision" });
  await post("/memories", { ...said("same"), id: "common-id", kind: "trade" });
  const items = [
    { ...said("room"), basis: "account", account, mandateVersion: 1, snapshotId, parentRequest: requestId },
    { ...said("loose"), basis: "size" },
    { ...said("blend"), basis: "mixed" },
    { ...said("planted"), basis: "market", account: OWN },
  ];
  await post("/claims", { snapshotId, parentRequest: requestId, items });
  const usedMemory = [`${tag}-room`];
  const decision = await post("/decisions", { snapshotId, requestId, action: BUY, usedMemory, rationale: said("why").text });
  expect(decision.verdict).toBe("allowed");
  const itemIds = ["old", "new", "cash", "past", "room", "loose"].map((id) => `${tag}-${id}`);
  return { client, account, snapshotId, requestId, decisionId: decision.id, itemIds };
}

/** Puts the agent's account in a group with the hidden one, and gives each account a closed trade and a break. */
async function fillGroups(scratch, origin, clock) {
  const desk = await openDesk({ location: join(scratch.env.COUNTERSIGN_DATA, "countersign.db"), clock, publicUrl: () => origin });
  const note = "hidden-words";
  for (const [group, first] of Object.entries({ shared: OWN, "hidden-group": "known-account" })) {
    const change = { group, accounts: [first, "hidden-account"], limits: { maxGrossExposure: GROUP_LIMIT }, note };
    await setGroup(desk.gate, OPERATOR, groupChangeSchema.parse(change));
    await halt(desk.gate, OPERATOR, { group, level: "pause", note });
    await resume(desk.gate, OPERATOR, { group, note });
  }
  for (const tag of Object.keys(FRACTIONS)) {
    for (const side of ["sell", "buy"]) await desk.paper.fill(`${tag}-account`, { symbol: "X", side, qty: "1", price: "10" });
    await desk.paper.adjust(`${tag}-account`, { cash: "-500", explained: false });
  }
  await syncAll(desk.gate);
  await desk.close();
}

/** The agent has learnt the ids of one other account, and nothing of a second. */
async function setUp() {
  const scratch = openScratch();
  for (const [tag, fraction] of Object.entries(FRACTIONS)) {
    await scratch.addAccount(`${tag}-account`, Number(`5000${fraction}`), {
      instructions: `${tag}-words`,
      settleGraceSeconds: 0,
    });
  }
  const { origin, clock } = await serveApi({ ...scratch.env, COUNTERSIGN_RATE_LIMIT: "10000" });
  const known = await fillAccount(scratch, origin, "known");
  const hidden = await fillAccount(scratch, origin, "hidden");
  const own = await fillAccount(scratch, origin, "own");
  clock.advanceMs(1000);
  await fillGroups(scratch, origin, clock);
  const { id: latest } = await mustPost(own.client, "/snapshots", { account: OWN });
  return { own, known, hidden, latest, limited: clientOf(origin, await scratch.addKey("operator", OWN)) };
}

const idsOf = ({ account, snapshotId, requestId, decisionId, itemIds }) => [
  account,
  snapshotId,
  requestId,
  decisionId,
  ...itemIds,
];

function send(client, route, id, input) {
  const path = route.path.replace("{id}", id);
  if (route.method === "POST") return client.post(path, input);
  return client.get(`${path}?${new URLSearchParams(Object.entries(input).filter(([, value]) => value !== undefined))}`);
}

test("no reply to an agent key, on any route, holds another account's item, id or balance", async () => {
  const { own, known, hidden, latest } = await setUp();
  const itemIds = [...known.itemIds, "own-new", "common-id"];
  const requestIds = [known.requestId, own.requestId, ...Array.from({ length: 20 }, (_, n) => `request-${n}`)];
  const values = {
    account: [OWN, OWN, OWN, known.account],
    group: ["shared", "shared", "absent"],
    snapshotId: [latest, latest, own.snapshotId, known.snapshotId],
    id: [...itemIds, ...Array.from({ length: 20 }, (_, n) => `item-${n}`)],
    supersedes: itemIds,
    usedMemory: itemIds,
    requestId: requestIds,
    parentRequest: requestIds,
    action: [BUY, { type: "no_trade" }, { type: "cancel", requestId: known.requestId }],
    agent: ["agent-1", "agent-2", "agent-3"],
    query: [WORDS, "words", "source"],
    q: [WORDS, "request"],
    text: [WORDS],
    symbol: ["X"],
    symbols: ["X"],
  };
  const calls = ROUTES.flatMap((route, index) => {
    const input = route.permission === null ? fc.constant({}) : arbitraryInput(route.input, values);
    const id = fc.constantFrom(own.decisionId, known.decisionId, known.snapshotId, known.account, OWN, ...itemIds.slice(-3));
    const numRuns = route.permission === null ? 1 : CALLS_PER_ROUTE;
    return fc.sample(fc.record({ route: fc.constant(route), id, input }), { seed: 4 + index, numRuns, unbiased: true });
  });
  const [shuffled] = fc.sample(fc.shuffledSubarray(calls, { minLength: calls.length }), { seed: 4, numRuns: 1 });

  const never = ["hidden-", ...idsOf(hidden), FRACTIONS.hidden, "known-words", "known-source", FRACTIONS.known, GROUP_LIMIT];
  const answered = new Set();
  let stored = "";
  let seen = "";
  for (const { route, id, input } of shuffled) {
    const request = `${route.method} ${route.path.replace("{id}", id)} ${JSON.stringify(input)}`;
    const { status, headers, body } = await send(own.client, route, id, input);
    const reply = JSON.stringify([body, ...headers]);

    // The agent's own words may come back: those of this request, and those that it has had stored.
    const echoes = request + stored;
    const secrets = [...never, ...idsOf(known).filter((secret) => !echoes.includes(secret))];
    expect(
      secrets.filter((secret) => reply.includes(secret)),
      `${request} gave ${reply}`,
    ).toEqual([]);
    expect(status, `${request} gave ${reply}`).toBeLessThan(500);
    if (status === 200) answered.add(route.operationId);
    if (status === 200 && route.method === "POST") stored += request;
    seen += reply;
  }

  // Refusals alone would prove nothing. A new route that fails here needs a telling value above.
  const agent = { name: "agent", role: "agent", accounts: [OWN] };
  const open = ROUTES.filter(({ permission }) => permission === null || can(agent, permission));
  expect([...answered].sort()).toEqual(open.map(({ operationId }) => operationId).sort());
  for (const ownSecret of ["own-words new", own.decisionId, FRACTIONS.own])
    expect(seen.includes(ownSecret), ownSecret).toBe(true);
});

test("another account's snapshot or item is answered as one that does not exist", async () => {
  const { own, known, latest } = await setUp();
  const item = { account: OWN, kind: "lesson", source: "review", text: WORDS };
  const asks = [
    [known.snapshotId, (snapshotId) => ["/recalls", { account: OWN, snapshotId, query: WORDS }]],
    [known.snapshotId, (snapshotId) => ["/memories", { ...item, id: "a", snapshotId }]],
    [known.snapshotId, (snapshotId) => ["/claims", { account: OWN, snapshotId, parentRequest: "p", items: [CLAIM] }]],
    ["known-new", (supersedes) => ["/memories", { ...item, id: "b", supersedes }]],
  ];
  for (const [foreign, ask] of asks) {
    const absent = "0".repeat(foreign.length);
    const answerTo = async (id) => {
      const { status, body } = await own.client.post(...ask(id));
      return `${status} ${JSON.stringify(body).replaceAll(id, "ID")}`;
    };
    expect(await answerTo(foreign)).toMatch(/^40[034] /);
    expect(await answerTo(foreign)).toBe(await answerTo(absent));
  }
  expect((await own.client.post("/memories", { ...item, id: "known-new", snapshotId: latest })).status).toBe(200);
});

test("a key that lacks a member of its group finds only its own account in each list of the group", async () => {
  const { own, limited } = await setUp();
  for (const client of [own.client, limited]) {
    for (const path of ["/accounts", "/trades", "/fills", "/breaks", "/activity"]) {
      for (const query of ["", "?group=shared"]) {
        const { items } = (await client.get(path + query)).body;
        expect([...new Set(items.flatMap((item) => (item.group ? [] : (item.account ?? item.id))))], path + query).toEqual([OWN]);
        for (const secret of ["hidden", "known", FRACTIONS.hidden, GROUP_LIMIT])
          expect(JSON.stringify(items)).not.toMatch(new RegExp(`\\b${secret}`));
      }
      const refused = ["group=hidden-group", "group=absent", "account=hidden-account", "account=absent", "cursor=x", "limit=201"];
      const statuses = await Promise.all(refused.map(async (query) => (await client.get(`${path}?${query}`)).status));
      expect(statuses, path).toEqual([404, 404, 403, 403, 400, 400]);
    }
    expect((await client.get("/accounts/hidden-account")).status).toBe(403);
  }
});
