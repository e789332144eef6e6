// @module-tag slow
import { expect, onTestFinished, test } from "vitest";
import { startFakeAlpaca } from "@/testing/fakes/alpaca/fake-alpaca";
import { fakeMcpCommand } from "@/testing/fakes/alpaca/fake-mcp-command";
import { launchFor, openUpstream } from "./upstream";

const paper = {
  key: "k",
  secret: "s",
  tradingUrl: "https://paper-api.alpaca.markets",
  dataUrl: "https://d.example",
  live: false,
};

test("the child is pinned, and paper whatever the environment says", () => {
  const launch = launchFor(paper, { ALPACA_PAPER_TRADE: "", OTHER_SECRET: "x" });
  expect(launch.args).toEqual(["--from", "alpaca-mcp-server==2.1.1", "--with", "fastmcp==3.1.0", "alpaca-mcp-server"]);
  expect(launch.env.ALPACA_PAPER_TRADE).toBe("true");
  expect(launch.env).not.toHaveProperty("OTHER_SECRET");
  expect(launchFor({ ...paper, live: true }, {}).env.ALPACA_PAPER_TRADE).toBe("false");
});

test("the real server is not started beside another broker address", () => {
  expect(() => launchFor({ ...paper, tradingUrl: "http://127.0.0.1:1" }, {})).toThrow("COUNTERSIGN_ALPACA_MCP must name");
});

test("a child that fails is reported without the keys that it printed", async () => {
  const script = "console.error('bad', process.env.ALPACA_API_KEY, process.env.ALPACA_SECRET_KEY); process.exit(1)";
  const env = {
    ALPACA_API_KEY: "the-key",
    ALPACA_SECRET_KEY: "the-secret",
    COUNTERSIGN_ALPACA_MCP: JSON.stringify([process.execPath, "-e", script]),
  };
  await expect(openUpstream({ broker: { accountId: "A", live: false } }, env).tools()).rejects.toThrow(
    "did not start: bad [hidden] [hidden]",
  );
});

test("keys of another account show the agent nothing, and corrected keys work without a restart", async () => {
  const [ours, other] = await Promise.all([startFakeAlpaca({ accountId: "OURS" }), startFakeAlpaca({ accountId: "OTHER" })]);
  const env = { ...other.env, COUNTERSIGN_ALPACA_MCP: JSON.stringify(fakeMcpCommand()) };
  const upstream = openUpstream({ broker: { accountId: "OURS", live: false } }, env);
  onTestFinished(() => Promise.all([upstream.close(), ours.close(), other.close()]));
  await expect(upstream.call("get_account_info", {})).rejects.toThrow("not the one that was named");

  Object.assign(env, ours.env);
  expect(JSON.stringify(await upstream.call("get_account_info", {}))).toContain("OURS");
}, 30_000);
