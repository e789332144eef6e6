import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";
import { startFakeAlpaca } from "@/testing/fakes/alpaca/fake-alpaca";

async function setUp() {
  const [scratch, fake] = [openScratch(), await startFakeAlpaca()];
  onTestFinished(() => fake.close());
  const mandate = scratch.file("mandate.json", JSON.stringify({ symbols: ["ACME", "BTC/USD"], requireStop: true }));
  function add(id: string, flags: string[], env = {}) {
    const lines = Object.entries({ ...fake.env, ...env }).map(([name, value]) => `${name}=${value}`);
    const envFile = scratch.file(`${id}.env`, lines.join("\n"));
    return scratch.run("account", "add", id, "--venue", "alpaca", "--mandate", mandate, "--env-file", envFile, ...flags);
  }
  return { scratch, fake, add, mandate, named: ["--account-id", fake.accountId] };
}

test("an Alpaca account opens as paper with the broker's cash, warns of crypto stops, and stores no key", async () => {
  const { scratch, fake, add, named } = await setUp();
  expect(await add("main", named)).toMatchObject({ status: 0, err: expect.stringContaining("no stop on BTC/USD") });
  expect(await scratch.json("account", "list")).toMatchObject({
    accounts: [{ venue: "alpaca", evidence: "paper", cash: "100000" }],
  });
  const data = join(scratch.dir, "data");
  const files = readdirSync(data, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => readFileSync(join(data, name), "latin1")).join();
  expect(stored).toContain(fake.accountId);
  expect(stored).not.toMatch(new RegExp(`${fake.env.ALPACA_API_KEY}|${fake.env.ALPACA_SECRET_KEY}`));
  expect((await add("twin", named)).err).toContain("main already trades");
});

test("an export holds no broker key, agent key or signing key", async () => {
  const { scratch, fake, add, named } = await setUp();
  await add("main", named);
  const { key } = await scratch.json("key", "add", "--role", "agent", "--account", "main");
  const { status, out } = await scratch.run("audit", "export");
  const signingKey = readFileSync(join(scratch.dir, "data", "signing.key"), "utf8").split("\n")[1] ?? "";
  expect([status, out]).toEqual([0, expect.stringContaining(fake.accountId)]);
  for (const secret of [fake.env.ALPACA_API_KEY, fake.env.ALPACA_SECRET_KEY, key, signingKey]) {
    expect(secret.length).toBeGreaterThan(5);
    expect(out).not.toContain(secret);
  }
});

test("--live is recorded as the evidence level", async () => {
  const { scratch, add, named } = await setUp();
  expect((await add("main", [...named, "--live"])).out).toContain("LIVE");
  expect(await scratch.json("account", "list")).toMatchObject({ accounts: [{ evidence: "live" }] });
});

test("a wrong account, wrong keys or a stray flag opens nothing", async () => {
  const { scratch, fake, add, named } = await setUp();
  expect((await add("a", ["--account-id", "PA9"])).err).toContain(`belong to the Alpaca account ${fake.accountId}`);
  expect((await add("b", named, { ALPACA_SECRET_KEY: "wrong" })).err).toContain("does not accept these keys for paper");
  expect(await add("c", [...named, "--cash", "5"])).toMatchObject({
    status: 2,
    err: expect.stringContaining("--cash does not apply"),
  });
  expect((await add("d", [])).err).toContain("--account-id is required");
  expect(await scratch.json("account", "list")).toEqual({ accounts: [] });
});

test("a feed account takes its evidence level and name", async () => {
  const { scratch, mandate } = await setUp();
  const flags = ["--venue", "feed", "--mandate", mandate, "--evidence", "shadow", "--name", "ibkr"];
  expect(await scratch.json("account", "add", "own", ...flags)).toMatchObject({ venue: "ibkr", evidence: "shadow", cash: null });
});
