// @module-tag slow
import { readFile } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { readHead } from "@/db/log";
import { openDesk } from "@/lib/features/desk";
import { temporaryPath } from "@/testing/support/database";
import { OPERATOR } from "@/testing/support/desk";
import { createHistoryJobs } from "./history-runs";
import { MAX_UPLOAD_MB } from "./import/upload-request";

const REQUEST = { fileName: "fills.csv", account: "mine", dryRun: false, options: {} };
const SLOW = { timeout: 90_000 };

async function setUp() {
  const database = { location: temporaryPath() };
  const desk = await openDesk({ ...database, clock: { nowMs: Date.now }, publicUrl: () => "" });
  const jobs = createHistoryJobs(() => "");
  onTestFinished(() => jobs.close().then(desk.close));
  return { database, desk, jobs };
}

test("a preview stores nothing, and what another process imports can be replayed", SLOW, async () => {
  const { database, desk, jobs } = await setUp();
  const file = [await readFile("examples/fills.csv")];
  const figures = { summary: { result: { fills: 120, newFills: 120, trades: 60, net: { USD: "-672.42" } } } };
  expect(await jobs.upload(database, OPERATOR, { ...REQUEST, dryRun: true }, file)).toMatchObject(figures);
  expect((await readHead(desk.db)).seq).toBe(0);
  expect(await jobs.upload(database, OPERATOR, REQUEST, file)).toMatchObject(figures);

  const head = await readHead(desk.db);
  const job = { account: "mine", limit: { losses: 2, multiple: "1.5" }, actor: OPERATOR, database };
  expect(await jobs.replayLimit(job)).toMatchObject({ orders: 120, stopped: 12, trades: { count: 12 } });
  expect(await readHead(desk.db)).toEqual(head);
  await expect(jobs.replayLimit({ ...job, actor: { ...OPERATOR, accounts: [] } })).rejects.toMatchObject({ code: "forbidden" });
});

test("refuses an analyst, an endless file, and a third upload at once", async () => {
  const { database, jobs } = await setUp();
  await expect(jobs.upload(database, { ...OPERATOR, role: "analyst" }, REQUEST, [])).rejects.toMatchObject({ code: "forbidden" });
  function* endless() {
    for (;;) yield new Uint8Array(1024 * 1024);
  }
  const refusals = [1, 2, 3].map(() => jobs.upload(database, OPERATOR, REQUEST, endless()).catch((error) => error));
  expect(await Promise.all(refusals)).toMatchObject([
    { code: "too_large", message: expect.stringContaining(`${MAX_UPLOAD_MB} MB`) },
    { code: "too_large" },
    { code: "rate_limited" },
  ]);
});
