// @module-tag slow
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openDatabase } from "@/db/open";
import { COMMAND_LINE } from "@/lib/core/actor";
import { createQueryRunner } from "./query-runner";

function runnerOverMissingFile() {
  const dir = mkdtempSync(join(tmpdir(), "countersign-queries-"));
  const location = join(dir, "countersign.db");
  const runner = createQueryRunner({ location });
  onTestFinished(async () => {
    await runner.close();
    rmSync(dir, { recursive: true });
  });
  return { location, runner };
}

test("a refusal keeps its code on the way back from the worker", async () => {
  // From source, as under `npm run dev`.
  vi.stubEnv("COUNTERSIGN_TEST_BUNDLE", "");
  const { location, runner } = runnerOverMissingFile();
  (await openDatabase(location)).close();
  const feed = { name: "feed-1", role: "feed", accounts: null } as const;
  await expect(runner.run("listDecisions", feed, {})).rejects.toMatchObject({ code: "forbidden" });
});

test("a worker that dies fails its queries, and the next query gets a new one", async () => {
  const { location, runner } = runnerOverMissingFile();
  await expect(runner.run("listDecisions", COMMAND_LINE, {})).rejects.toMatchObject({ code: "storage_unavailable" });

  (await openDatabase(location)).close();
  expect(await runner.run("listDecisions", COMMAND_LINE, {})).toMatchObject({ items: [] });
});
