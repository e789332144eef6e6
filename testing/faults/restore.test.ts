// @module-tag slow
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { readEvents } from "@/db/log";
import { openForTest } from "../support/database";
import { Agents } from "./kills";
import { bundleProgram } from "./program";
import { openSite } from "./site";

const ACCOUNT = "alpaca-1";

const program = await bundleProgram();
afterAll(() => program.close());

async function open() {
  const site = await openSite({ paper: 0, alpaca: 1 });
  onTestFinished(site.close);
  const run = (...args) => program.run(site.env, ...args);
  return { site, run, backup: join(site.dir, "backup.db") };
}

test("a restore takes in later trades from the broker, stays paused until then, and doubles no order", {
  timeout: 240_000,
}, async () => {
  const { site, run, backup } = await open();
  const broker = site.brokers.get(ACCOUNT);
  const agents = new Agents(site);
  const first = await program.serve(site.env);
  agents.connect(first.origin);
  await agents.buy(ACCOUNT);
  await run("backup", backup);
  await agents.buy(ACCOUNT, "after-the-backup");
  const signed = JSON.parse((await run("audit", "checkpoint")).out);
  expect(await run("restore", backup)).toMatchObject({ status: 2, err: expect.stringContaining("Another process has") });
  await first.kill();

  const restored = JSON.parse((await run("restore", backup, "--json")).out);
  expect(restored).toMatchObject({ paused: [ACCOUNT], undone: { "order.placed": 1 } });
  expect(readdirSync(restored.replaced)).toEqual(expect.arrayContaining(["countersign.db", "last-checkpoint.json"]));

  broker.controls.fault({ route: "GET /v2/positions", fail: 500, times: Infinity });
  expect((await run("resume")).err).toContain("its venue cannot be read");
  broker.controls.clearFaults();
  const second = await program.serve(site.env);
  onTestFinished(second.kill);
  agents.connect(second.origin);
  expect((await agents.buy(ACCOUNT)).body).toMatchObject({ verdict: "rejected", codes: ["halted"] });
  expect(await run("resume")).toMatchObject({ status: 0 });

  expect((await agents.buy(ACCOUNT, "after-the-backup")).body.error).toMatchObject({ code: "request_conflict" });
  agents.unanswered.clear();
  expect(broker.orders()).toHaveLength(2);
  expect((await agents.buy(ACCOUNT)).body).toMatchObject({ settled: { positions: { ACME: "3" } } });

  expect(await run("audit", "checkpoint")).toMatchObject({ status: 0 });
  expect(await run("audit", "verify")).toMatchObject({ status: 0 });
  const events = await readEvents(await openForTest(site.database), restored.head.seq, 1);
  expect(events).toMatchObject([{ type: "database.restored", body: { lostCheckpoint: { seq: signed.seq, head: signed.head } } }]);
});

test("a database that is no longer one is replaced, and kept", async () => {
  const { site, run, backup } = await open();
  copyFileSync(site.database, backup);
  writeFileSync(site.database, "not a database any more".repeat(500));

  const { replaced, undone } = JSON.parse((await run("restore", backup, "--json")).out);

  expect(undone).toBeNull();
  expect(readFileSync(join(replaced, "countersign.db"), "utf8")).toContain("not a database any more");
  expect(await run("doctor")).toMatchObject({ status: 0 });
});
