// @module-tag slow
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { expect, onTestFinished, test } from "vitest";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { clientOf, proposalToBuy } from "@/testing/doors/api-client";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";
import { addCommands } from "./commands";
import { createCli } from "./common/context";

async function withAgent(mandate = {}) {
  const scratch = openScratch();
  await scratch.addAccount("A", 100, mandate);
  const key = await scratch.addKey("agent", "A");
  const agent = clientOf((await serveApi(scratch.env)).origin, key);
  const buy = async (requestId) => (await agent.post("/decisions", { ...(await proposalToBuy(agent, "A")), requestId })).body;
  return { scratch, buy };
}

test("the starter mandate opens an account, and is never written over a file", async () => {
  const scratch = openScratch();
  const file = join(scratch.dir, "mandate.yaml");
  await scratch.json("mandate", "init", file, "--symbol", "ACME");

  expect(await scratch.run("mandate", "init", file)).toMatchObject({ status: 2, err: expect.stringContaining("already exists") });
  expect((await scratch.run("mandate", "init", "--symbol", "ACME")).out.trim()).toBe(readFileSync(file, "utf8").trim());
  await scratch.json("account", "add", "A", "--venue", "paper", "--cash", "5.50", "--mandate", file, "--currency", "eur");
  expect((await scratch.run("account", "list")).out).toMatch(/^A +paper +paper +5.5 EUR +v1 +no$/m);
  expect(await scratch.json("mandate", "show", "A")).toMatchObject({ mandate: { symbols: ["ACME"], maxOrderNotional: "1000" } });
});

test("a shown mandate can be edited and set again, with warnings on standard error", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 100);
  const edited = `${(await scratch.run("mandate", "show", "A")).out}maxOrderNotional: 10\napprovalNotional: 5000\nstopLossOverridePct: 5\n`;

  const { out, err } = await scratch.run("--json", "mandate", "set", "A", scratch.file("next.yaml", edited));

  expect(JSON.parse(out).version).toBe(2);
  expect(err).toMatch(/^warning: /);
});

test("bad input ends with 2 and one JSON error that names the cause, and stores nothing", async () => {
  const scratch = openScratch();
  const good = scratch.file("good.yaml", "symbols: [X]\n");
  const typo = scratch.file("typo.yaml", "symbols: [X]\nmaxOrderNotinal: 5\n");
  const add = (cash, file) => ["account", "add", "A", "--venue", "paper", "--cash", cash, "--mandate", file];
  const cases = [
    [add("100", typo), /line 2.*maxOrderNotinal/],
    [add("-1", good), /--cash: must not be negative/],
    [add("100", join(scratch.dir, "absent.yaml")), /absent.yaml: no such file/],
    [add("100", scratch.dir), /it is a directory/],
    [add("100", scratch.file("huge.yaml", "#".repeat(2_000_000))), /limit of 1048576 bytes/],
    [["key", "add", "--role", "agent"], /needs at least one account/],
    [["key", "add", "--role", "agent", "--account", "A"], /no account "A"/],
    [["key", "add", "--role", "admin"], /role/],
    [["paper", "quote", "X", "--bid", "2", "--ask", "1"], /--bid: 2 is above the ask/],
    [["paper", "ledger", "A"], /no account "A"/],
    [["halt", "--level", "soft"], /pause, full/],
    [["serve", "--port", "70000"], /0 to 65535/],
    [["approve", "d1"], /--terms/],
    [["acount"], /Did you mean account/],
    [["key"], /Name a command/],
  ];
  for (const [args, message] of cases) {
    const { status, out } = await scratch.run(args[0], "--json", ...args.slice(1));
    expect({ status, ...JSON.parse(out) }).toMatchObject({ status: 2, error: { message: expect.stringMatching(message) } });
  }
  expect(await scratch.json("account", "list")).toEqual({ accounts: [] });
  expect(await scratch.json("key", "list")).toEqual({ keys: [] });
});

test("a new key stands alone on standard output, and is never shown again", async () => {
  const scratch = openScratch();
  const { out } = await scratch.run("key", "add", "--role", "feed");
  expect(out).toMatch(/^cs_[0-9a-f]{64}\n$/);
  const listed = (await scratch.run("key", "list", "--json")).out;
  expect(listed).toContain("feed-1");
  expect(listed).not.toContain(out.trim());
});

test("control characters in a user's text never reach the terminal", async () => {
  const scratch = openScratch();
  const name = "a\u001b[2J\u009b\u202e\r";
  expect((await scratch.run("mandate", "show", name)).err).toContain("a\\u001b[2J\\u009b\\u202e\\u000d");
  const { out } = await scratch.run("mandate", "show", name, "--json");
  expect(out).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(out).error.message).toContain(name);
});

test("halt and resume reach a running server", async () => {
  const { scratch, buy } = await withAgent();
  await scratch.json("halt", "--level", "pause");
  expect(await buy("r1")).toMatchObject({ verdict: "rejected", codes: ["halted"] });
  await scratch.json("resume", "A");
  expect(await buy("r2")).toMatchObject({ verdict: "allowed" });
});

test("approve sends a held order, decline rejects one, and an approval that no longer passes ends with 1", async () => {
  const { scratch, buy } = await withAgent({ approvalNotional: 5 });
  const answer = (verb, { id, hold }) => [verb, id, "--terms", hold.fingerprint];
  const [first, second, third] = [await buy("r1"), await buy("r2"), await buy("r3")];

  expect(await scratch.json(...answer("approve", first))).toMatchObject({ verdict: "allowed" });
  expect(await scratch.json(...answer("decline", second))).toMatchObject({ codes: ["approval_declined"] });
  await scratch.json("paper", "quote", "X", "--bid", "20", "--ask", "20");
  expect(await scratch.run(...answer("approve", third))).toMatchObject({
    status: 1,
    out: expect.stringContaining("price_moved"),
  });
  expect(await scratch.json("paper", "ledger", "A")).toMatchObject({ orders: 1, cash: "90" });
});

test("resolve ends the doubt over a lost order, and accept adopts the venue's position", async () => {
  const { scratch, buy } = await withAgent();
  const { desk, close } = await openRuntime(readConfig(scratch.env));
  onTestFinished(close);
  await desk.paper.control("A", { submit: "timeout_lost" });
  const lost = await buy("r1");

  expect(lost.order.status).toBe("unknown");
  expect((await scratch.run("resolve", lost.id, "--note", "not in the venue's list")).out).toContain("Order: not_placed");

  await desk.paper.adjust("A", { positions: { X: "4" } });
  expect(await scratch.json("accept", "A")).toEqual({ adopted: ["X"] });
});

test("the list of commands shows each one as it is once its file is loaded", async () => {
  const cli = createCli({ env: {}, writeOut() {}, writeErr() {} }, false);
  const [listed, loaded] = [new Command(), new Command()];
  await addCommands(listed, cli, () => false);
  await addCommands(loaded, cli, () => true);

  expect(listed.helpInformation()).toBe(loaded.helpInformation());
  expect((await openScratch().run("--json", "help", "halt")).out).toContain("--level <level>");
});
