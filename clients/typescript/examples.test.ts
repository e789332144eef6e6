// @module-tag slow
import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { clientOf } from "@/testing/doors/api-client";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";
import { FAKE_KEY, startFakeProvider } from "@/testing/fakes/fake-provider";
import { faultyNetwork } from "@/testing/fakes/faulty-network.js";

const run = promisify(execFile);
const TSC = resolve("node_modules/typescript/bin/tsc");
const project = mkdtempSync(join(tmpdir(), "countersign-agent-"));

// A user's project, in which the package has its client and nothing else.
beforeAll(async () => {
  const installed = join(project, "node_modules/countersign");
  mkdirSync(installed, { recursive: true });
  copyFileSync("package.json", join(installed, "package.json"));
  await run(process.execPath, [TSC, "-p", "clients/typescript/tsconfig.build.json", "--outDir", join(installed, "dist/client")]);
  for (const name of ["ai", "@ai-sdk", "zod", "tsx"])
    symlinkSync(resolve("node_modules", name), join(project, "node_modules", name));
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  copyFileSync("examples/agent.ts", join(project, "agent.ts"));
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

async function setUp(mandate = {}) {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000, { requireStop: true, stopRangeBps: [10, 500], ...mandate });
  const { origin } = await serveApi(scratch.env);
  const network = await faultyNetwork(origin);
  const key = await scratch.addKey("agent", "A");
  const env = { PATH: process.env.PATH, COUNTERSIGN_URL: network.url, COUNTERSIGN_KEY: key, COUNTERSIGN_ACCOUNT: "A" };
  async function approveTheHold() {
    const api = clientOf(origin, key);
    const isWaiting = () => network.seen.some(({ body }) => body === "");
    await expect.poll(isWaiting, { timeout: 40_000 }).toBe(true);
    const [held] = (await api.get("/decisions?verdict=held")).body.items;
    const { id, hold } = (await api.get(`/decisions/${held.id}`)).body;
    await scratch.json("approve", id, "--terms", hold.fingerprint);
  }
  return { env, network, approveTheHold, ledger: () => scratch.json("paper", "ledger", "A") };
}

test("the published types resolve on their own, and catch a wrong action", async () => {
  const source = `import { createClient } from "countersign/client";
    const client = createClient({ url: "", key: "", account: "" });
    await client.propose({ action: { type: "order", symbol: "X", side: "buy", qty: 1 } });
    await client.propose({ action: { type: "order", symbol: "X", side: "hold", qty: 1 } });`;
  writeFileSync(join(project, "use.ts"), source);
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--skipDefaultLibCheck", "use.ts"];
  const { stdout } = await run(process.execPath, [TSC, ...flags], { cwd: project }).catch((failure) => failure);
  expect(stdout.match(/^\S+\(\d+/gm)).toEqual(["use.ts(4"]);
});

test("the TypeScript agent shows the model its refusal, and waits for approval of the corrected order", async () => {
  const { env, approveTheHold, ledger } = await setUp({ approvalNotional: 20 });
  const order = { symbol: "X", side: "buy", qty: 3, rationale: "It is cheap." };
  const replies = [{ tool: "order", input: order }, { tool: "order", input: { ...order, stopLoss: 9.8 } }, "Bought 3 X."];
  const provider = await startFakeProvider(() => replies.shift());
  onTestFinished(provider.close);
  const model = { MODEL_URL: `${provider.url}/v1`, MODEL_NAME: "scripted", MODEL_KEY: FAKE_KEY };

  const agent = run(process.execPath, ["--import", "tsx", "agent.ts"], { cwd: project, env: { ...env, ...model } });
  const [{ stdout }] = await Promise.all([agent, approveTheHold()]);

  expect(stdout).toMatch(/^rejected: .*\nheld: .*\nallowed: .*\nBought 3 X\.\n$/);
  expect(JSON.stringify(provider.received[1].body.messages.at(-1))).toContain("stop_required");
  expect(await ledger()).toMatchObject({ orders: 1, positions: { X: "3" } });
});

test("the Python agent orders once through lost replies, waits for approval, and then stands still", async () => {
  const { env, network, approveTheHold, ledger } = await setUp({ approvalNotional: 5 });
  const python = (extra = {}) => run("python3", ["-I", "-S", "examples/agent.py"], { env: { ...env, ...extra } });
  network.faults.push("drop", "502", "cut");

  const [{ stdout }] = await Promise.all([python(), approveTheHold()]);

  expect(stdout).toMatch(/^held: .*\nallowed: .*\n$/);
  expect((await python()).stdout).toMatch(/^no_trade: /);
  expect(await ledger()).toMatchObject({ orders: 1, positions: { X: "1" } });
  await expect(python({ COUNTERSIGN_KEY: "cs_wrong" })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining("unauthorized"),
  });
});
