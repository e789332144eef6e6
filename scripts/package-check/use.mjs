// Runs in a project that has just installed the package.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createClient } from "countersign/client";
import { run } from "./run.mjs";

const BIN = resolve("node_modules/.bin/countersign");
const LIMIT_MS = 180_000;
const USER = { email: "admin@example.com", password: "a long password for one check" };

// None of the caller's settings or broker keys may reach the package.
const envFor = (data) => ({ PATH: process.env.PATH, COUNTERSIGN_DATA: resolve(data), COUNTERSIGN_LOG_LEVEL: "warn" });
const env = envFor("data");
const cli = (line, options) => run(BIN, line.split(" "), ".", { env, ...options }).trim();
const passed = (what) => console.log(`  ok  ${what}`);

async function originOf(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const origin = /listening at (\S+)/.exec(line)?.[1];
    if (origin) return origin;
  }
  throw new Error("The server ended before it listened.");
}

async function trade(url) {
  cli("mandate init mandate.yaml --symbol ACME");
  cli("account add main --venue paper --cash 10000 --mandate mandate.yaml");
  const gate = createClient({ url, account: "main", key: cli("key add --role agent --account main") });
  cli("paper quote ACME --bid 99.95 --ask 100");
  const action = { type: "order", symbol: "ACME", side: "buy", qty: 2, stopLoss: 98 };
  const proposal = { snapshotId: (await gate.snapshot()).id, requestId: "first", action };
  const decision = await gate.propose(proposal);
  assert.equal(decision.verdict, "allowed", decision.message);
  assert.equal((await gate.propose(proposal)).id, decision.id);
  assert.deepEqual((await gate.snapshot()).positions, { ACME: "2" });
  passed("countersign/client buys once through `serve`");
  return decision;
}

async function page(url, cookie = "") {
  const response = await fetch(url, { headers: { cookie }, redirect: "manual" });
  assert.equal(response.status, 200, url);
  return response.text();
}

/** Submits the form as a browser without scripts does, and gives the session's cookie. */
async function signIn(origin) {
  cli(`user add ${USER.email} --role admin --password-stdin`, { input: USER.password, stdio: "pipe" });
  const html = await page(`${origin}/sign-in`);
  const body = new FormData();
  for (const [, name, value = ""] of html.matchAll(/<input type="hidden" name="([^"]+)"(?: value="([^"]*)")?/g))
    body.set(name, value.replaceAll("&quot;", '"'));
  for (const [name, value] of Object.entries(USER)) body.set(name, value);
  const response = await fetch(`${origin}/sign-in`, { method: "POST", body, headers: { origin }, redirect: "manual" });
  const cookies = response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
  assert.ok(cookies.length > 0, `Signing in answered ${response.status}, with no cookie.`);
  return cookies.join("; ");
}

async function readConsole(origin, decision) {
  const cookie = await signIn(origin);
  const trace = await page(decision.url, cookie);
  assert.match(trace, /ACME/);
  const assets = new Set(trace.match(/\/_next\/static\/[\w./~-]+\.(?:js|css)/g));
  assert.ok(assets.size > 0, "The trace names no script or style sheet.");
  for (const path of ["/", "/decisions", "/fixtures", ...assets]) await page(origin + path, cookie);
  passed(`the console signs a user in and shows the trace, with its ${assets.size} assets`);
}

/** `next.config.ts` is read at every start, by a package that was installed without its development tools. */
async function checkConfiguration(origin) {
  const fromPackage = createRequire(import.meta.resolve("countersign/package.json"));
  for (const tool of ["typescript", "tsx"])
    assert.throws(() => fromPackage.resolve(`${tool}/package.json`), { code: "MODULE_NOT_FOUND" });
  assert.equal((await fetch(`${origin}/sign-in`)).headers.get("x-powered-by"), null, "next.config.ts was not applied.");
  const { icons } = JSON.parse(await page(`${origin}/manifest.webmanifest`));
  for (const { src } of icons) await page(origin + src);
  passed("the console starts without TypeScript, applies next.config.ts and serves its icons");
}

async function checkServe() {
  const server = spawn(BIN, ["serve", "--port", "0"], { env, stdio: ["ignore", "pipe", "inherit"], timeout: LIMIT_MS });
  const exited = once(server, "exit");
  try {
    const origin = await originOf(server);
    await checkConfiguration(origin);
    await readConsole(origin, await trade(origin));
  } finally {
    server.kill("SIGTERM");
  }
  assert.deepEqual(await exited, [0, null]);
  cli("doctor");
  passed("`serve` stops cleanly, and `doctor` finds its log whole");
}

async function checkMcp() {
  const client = new Client({ name: "package-check", version: "1" });
  await client.connect(new StdioClientTransport({ command: BIN, args: ["mcp", "--port", "0"], env: envFor("mcp-data") }));
  try {
    const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
    const action = { type: "order", symbol: "DEMO", side: "buy", qty: 1, stopLoss: 98 };
    const decision = await call("propose", { snapshotId: (await call("snapshot", {})).id, requestId: "first", action });
    assert.equal(decision.verdict, "allowed", decision.message);
    passed("`mcp` opens a sandbox and places an order");
  } finally {
    await client.close();
  }
}

await checkServe();
await checkMcp();
passed(`\`fixtures run\`: ${cli("fixtures run").split("\n").at(-1)}`);
