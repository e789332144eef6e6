// @module-tag slow
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDesk } from "@/lib/features/desk";
import { clientOf, proposalToBuy } from "@/testing/doors/api-client";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";
import { openMember, saveGroup } from "@/testing/support/group-desk";
import { API_OPERATIONS } from ".";

/** A and B each hold 5 X, and make up the group fund. */
async function openFund() {
  const scratch = openScratch();
  await scratch.json("paper", "quote", "X", "--bid", "10", "--ask", "10");
  const location = join(scratch.env.COUNTERSIGN_DATA, "countersign.db");
  const desk = await openDesk({ location, clock: { nowMs: Date.now }, publicUrl: () => "http://127.0.0.1:4400" });
  onTestFinished(() => desk.close());
  for (const id of ["A", "B"]) await openMember(desk, id, { positions: { X: "5" }, mandate: { symbols: ["X"] } });
  await saveGroup(desk, ["A", "B"]);
  return { scratch, desk, held: async (id) => (await desk.paper.ledger(id)).positions };
}

async function serveFund() {
  const fund = await openFund();
  const { origin } = await serveApi(fund.scratch.env);
  const as = async (role, ...accounts) => clientOf(origin, await fund.scratch.addKey(role, ...accounts));
  return { ...fund, as, monitor: await as("operator") };
}

const kindsIn = ({ body }) => body.stops.map(({ kind }) => kind);

test("a monitor halts and resumes, and the agent's entries follow", async () => {
  const { as, monitor } = await serveFund();
  const agent = await as("agent", "A");
  const buy = async (requestId) => (await agent.post("/decisions", { ...(await proposalToBuy(agent, "A")), requestId })).body;

  expect((await monitor.post("/halts", { account: "A", level: "pause", note: "Latency" })).body).toMatchObject({
    accounts: ["A"],
    stops: [{ kind: "pause", account: "A", by: "operator-1", note: "Latency" }],
  });
  expect((await buy("r1")).codes).toEqual(["halted"]);
  expect((await monitor.post("/resumptions", { account: "A" })).body).toMatchObject({ accounts: ["A"], stops: [] });
  expect((await buy("r2")).codes).not.toContain("halted");
});

test.each([{ account: "A" }, { group: "fund" }])("a repeated pause of %o leaves a person's flatten alone", async (scope) => {
  const { scratch, monitor } = await serveFund();
  const pause = { ...scope, level: "pause" };
  const { seen } = (await monitor.post("/halts", pause)).body;
  await scratch.json("halt", ...(scope.group ? ["--group", "fund"] : ["A"]), "--level", "flatten");

  expect(kindsIn(await monitor.post("/halts", pause))).toEqual(["flatten"]);
  const conflict = { status: 409, body: { error: { message: expect.stringContaining("command line flattened") } } };
  expect(await monitor.post("/halts", { ...pause, seen })).toMatchObject(conflict);
  expect(await monitor.post("/resumptions", { ...scope, seen })).toMatchObject(conflict);

  const now = (await monitor.get(`/halts?${new URLSearchParams(scope)}`)).body;
  expect(kindsIn(await monitor.post("/halts", { ...pause, seen: now.seen }))).toEqual(["pause"]);
});

test("only an operator's key halts or resumes, within its accounts, and no MCP tool does", async () => {
  const { as, monitor } = await serveFund();
  await monitor.post("/halts", { account: "A", level: "pause" });
  for (const client of [await as("agent", "A"), await as("feed"), await as("analyst"), await as("operator", "B")]) {
    for (const scope of [{ account: "A" }, { group: "fund" }]) {
      expect((await client.post("/halts", { ...scope, level: "flatten" })).status).toBe(403);
      expect((await client.post("/resumptions", scope)).status).toBe(403);
    }
  }
  expect(kindsIn(await monitor.get("/halts"))).toEqual(["pause"]);
  const halting = API_OPERATIONS.filter(({ http }) => ["/halts", "/resumptions"].includes(http?.path));
  expect(halting.map(({ permission, mcp }) => [permission, mcp])).toEqual(Array(3).fill(["operate", undefined]));
  expect(API_OPERATIONS.filter(({ mcp }) => /halt|resum|flatten/.test(mcp?.name ?? ""))).toEqual([]);
});

test("a bad halt names its fault, and stores nothing", async () => {
  const { monitor } = await serveFund();
  const cases = [
    [{ level: "soft" }, 400, /^level/],
    [{ account: "A", group: "fund", level: "full" }, 400, /not both/],
    [{ acount: "A", level: "flatten" }, 400, /acount/],
    [{ account: "C", level: "flatten" }, 404, /no account "C"/],
    [{ group: "other", level: "full" }, 404, /no group "other"/],
  ];
  for (const [body, status, message] of cases)
    expect(await monitor.post("/halts", body)).toMatchObject({
      status,
      body: { error: { message: expect.stringMatching(message) } },
    });
  expect(kindsIn(await monitor.get("/halts"))).toEqual([]);
});

test("with no server, the command line flattens a group, reports what is left, and says what a resume did not lift", async () => {
  const { scratch, desk, held } = await openFund();
  await desk.paper.control("B", { submit: "refuse" });

  const { status, out } = await scratch.run("halt", "--group", "fund", "--level", "flatten");
  expect([status, await held("A"), await held("B")]).toEqual([1, {}, { X: "5" }]);
  expect(out).toMatch(/^B +X +5 +The venue refused the close: .* The next try is due at /m);
  expect((await scratch.run("account", "list")).out).toContain("flatten (group fund)");

  expect((await scratch.run("resume", "B")).out).toContain(
    "The group fund is under a flatten, by command line. To lift it: countersign resume --group fund",
  );
  expect((await scratch.run("resume", "--group", "fund")).out).toBe("Resumed the group fund: A, B.\n");
  expect(await scratch.run("halt", "--level", "flatten")).toMatchObject({
    status: 0,
    out: expect.stringContaining("Nothing is left"),
  });
  expect(await held("B")).toEqual({});
});
