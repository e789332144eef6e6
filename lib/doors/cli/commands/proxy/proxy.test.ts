// @module-tag slow
import { expect, onTestFinished, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";
import { FAKE_SECRET, startFakeAlpaca } from "@/testing/fakes/alpaca/fake-alpaca";
import { fakeMcpCommand } from "@/testing/fakes/alpaca/fake-mcp-command";

async function newcomer() {
  const fake = await startFakeAlpaca();
  onTestFinished(fake.close);
  const scratch = openScratch();
  const lines = Object.entries(fake.env).map((pair) => pair.join("="));
  const init = ["proxy", "init", "--env-file", scratch.file("alpaca.env", lines.join("\n")), "--symbols", "acme, AAPL"];
  return { fake, scratch, init: [...init, "--account-id", fake.accountId] };
}

test("init, config, status and doctor take a newcomer to a working proxy, and print no key", async () => {
  const { fake, scratch, init } = await newcomer();
  expect((await scratch.run("proxy", "status")).err).toContain("countersign proxy init");
  const opened = await scratch.run(...init, "--max-order-notional", "750", "--no-require-stop");
  expect(opened.out).toContain("claude mcp add alpaca");
  expect(await scratch.json("proxy", "config")).toMatchObject({
    mcpServers: { alpaca: { command: process.execPath, env: { COUNTERSIGN_DATA: scratch.env.COUNTERSIGN_DATA } } },
  });
  expect(await scratch.json("proxy", "status")).toMatchObject({
    allowed_symbols: ["ACME", "AAPL"],
    max_order_notional: "750",
    max_daily_loss: "200",
    require_protective_stop: false,
  });

  scratch.env.COUNTERSIGN_ALPACA_MCP = JSON.stringify(fakeMcpCommand(["wire_money"]));
  const doctor = await scratch.run("proxy", "doctor");
  expect(doctor).toMatchObject({ status: 0, out: expect.stringContaining("so refused: wire_money") });
  expect(JSON.stringify([opened, doctor])).not.toContain(FAKE_SECRET);
  expect(fake.orders()).toEqual([]);

  scratch.env.COUNTERSIGN_ALPACA_MCP = `${scratch.dir}/absent`;
  expect(await scratch.run("proxy", "doctor")).toMatchObject({ status: 1, out: expect.stringContaining("was not found") });
});

test("init opens nothing for a bad limit or another account's keys", async () => {
  const { scratch, init } = await newcomer();
  expect(await scratch.run(...init, "--max-daily-loss", "lots")).toMatchObject({
    status: 2,
    err: expect.stringContaining("--max-daily-loss"),
  });
  expect((await scratch.run(...init, "--account-id", "PA999")).status).not.toBe(0);
  expect(await scratch.json("account", "list")).toEqual({ accounts: [] });
});
