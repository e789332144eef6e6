// @module-tag slow
import { expect, test } from "vitest";
import { clientOf } from "@/testing/doors/api-client";
import { openScratch, type Scratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";

async function setUp(): Promise<Scratch> {
  const scratch = openScratch();
  for (const id of ["alpha", "beta", "gamma"]) await scratch.addAccount(id, 1000);
  const limits = scratch.file("limits.yaml", "maxGrossExposure: 500\nmaxAssetExposure: {BTC: 100}\n");
  const added = await scratch.run("group", "add", "fund", "--account", "alpha", "--account", "beta", "--limits", limits);
  expect(added).toMatchObject({ status: 0, err: expect.stringContaining("BTC matches no member's symbol") });
  return scratch;
}

test("set keeps what is not given, and list shows the result", async () => {
  const scratch = await setUp();
  expect(await scratch.json("group", "set", "fund", "--add", "gamma", "--remove", "alpha")).toMatchObject({
    version: 2,
    accounts: ["beta", "gamma"],
    limits: { maxGrossExposure: "500" },
  });
  await scratch.json("group", "set", "fund", "--limits", scratch.file("new.json", '{"maxGrossExposure": 700}'));
  const { groups } = await scratch.json<{ groups: { limits: object }[] }>("group", "list");
  expect(groups).toMatchObject([{ name: "fund", version: 3, accounts: ["beta", "gamma"], figures: { equity: "2000" } }]);
  expect(groups[0]?.limits).toEqual({ maxGrossExposure: "700", timezone: "UTC" });
  expect((await scratch.run("group", "list")).out).toMatch(/fund +v3 +beta, gamma +2000 USD +0 USD +0 USD of 700 +no/);
});

test("bad input names its cause and place, and changes nothing", async () => {
  const scratch = await setUp();
  const cases: [string[], string][] = [
    [
      ["set", "fund", "--limits", scratch.file("bad.yaml", "maxDrawdown: 5\nmaxDailyLoss: lots\n")],
      "bad.yaml, line 2: maxDailyLoss",
    ],
    [["set", "fund", "--limits", scratch.file("empty.yaml", "")], "the file is empty"],
    [["set", "fund"], "Nothing would change"],
    [["set", "fund", "--remove", "gamma"], "gamma is not a member"],
    [["set", "fund", "--add", "delta"], 'no account "delta"'],
    [["set", "fund", "--account", "alpha", "--add", "gamma"], "cannot go with"],
    [["set", "other", "--add", "alpha"], 'no group "other"'],
    [["add", "fund", "--account", "gamma"], "already a group"],
    [["add", "new", "--account", "gamma"], "address of a page"],
  ];
  for (const [args, message] of cases) {
    expect(await scratch.run("group", ...args)).toMatchObject({ status: 2, err: expect.stringContaining(message) });
  }
  expect(await scratch.json("group", "list")).toMatchObject({ groups: [{ version: 1 }] });
});

test("GET /groups pages and filters, and gives an agent only its room", async () => {
  const scratch = await setUp();
  await scratch.json("group", "add", "solo", "--account", "gamma");
  const keys = [await scratch.addKey("analyst"), await scratch.addKey("agent", "alpha")];
  const { origin } = await serveApi(scratch.env);
  const [analyst, agent] = keys.map((key) => clientOf(origin, key));

  expect((await analyst.get("/groups?limit=1")).body).toMatchObject({
    items: [{ accounts: ["alpha", "beta"] }],
    nextCursor: "fund",
  });
  expect((await analyst.get("/groups?limit=1&cursor=fund")).body).toMatchObject({ items: [{ name: "solo" }], nextCursor: null });
  for (const filter of ["account=gamma", "group=solo"])
    expect((await analyst.get(`/groups?${filter}`)).body.items).toMatchObject([{ name: "solo" }]);
  for (const filter of ["account=absent", "group=absent"]) expect((await analyst.get(`/groups?${filter}`)).status).toBe(404);
  expect((await agent.get("/groups?group=solo")).status).toBe(404);
  const { body } = await agent.get("/groups");
  expect(body.items).toMatchObject([{ name: "fund", room: { grossExposure: "500", assets: [] }, limits: null, figures: null }]);
  expect(JSON.stringify(body)).not.toMatch(/beta|solo|BTC/);
  expect((await agent.get("/groups?account=beta")).status).toBe(403);
});
