// @module-tag slow
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { FIXTURE_JOBS } from "@/lib/features/fixtures/jobs";
import { createBackgroundRuns } from "@/lib/features/jobs/background-runs";
import { runJob } from "@/lib/features/jobs/run-job";

const SCENARIO = `title: Looks
symbols: { ACME: { bid: 20, ask: 20 } }
accounts: { main: { cash: 100, mandate: { symbols: [ACME] } } }
steps: [{ snapshot: {}, expect: { status: ready } }]
`;
const clock = { nowMs: () => 0 };
const AUTHOR = { name: "author", role: "analyst", accounts: ["main"] } as const;

test("a job reports progress, and cancelling it ends its process and removes its temporary files", async ({ onTestFinished }) => {
  const directory = mkdtempSync(join(tmpdir(), "countersign-test-"));
  vi.stubEnv("TMPDIR", directory);
  // From source, as under `npm run dev`.
  vi.stubEnv("COUNTERSIGN_TEST_BUNDLE", "");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(directory, { recursive: true });
  });
  const scratch = () => readdirSync(directory).filter((name) => name.startsWith("countersign-job-"));
  const runs = createBackgroundRuns(clock);
  const job = {
    choice: { run: "own", name: "many.yaml", yaml: Array(50).fill(SCENARIO).join("---\n") },
    directory,
    publicUrl: "http://localhost",
  } as const;
  const id = runs.start(AUTHOR, "All", (controls) =>
    runJob(FIXTURE_JOBS, "runFixtures", job, { ...controls, limitMs: 60_000, command: "x" }),
  );

  await expect
    .poll(() => runs.find(AUTHOR, id)?.state, { timeout: 50_000 })
    .toMatchObject({ progress: { total: expect.any(Number) } });
  expect(scratch()).toHaveLength(1);
  expect(() => runs.start(AUTHOR, "Second", async () => null)).toThrow("under way");
  await runs.cancel(AUTHOR, id);

  expect(runs.find(AUTHOR, id)?.state).toEqual({ status: "cancelled" });
  expect(scratch()).toEqual([]);
}, 60_000);

test("a run is seen and cancelled only by its author and an administrator, and a failure frees its place", async () => {
  const runs = createBackgroundRuns(clock);
  const id = runs.start(AUTHOR, "Fails", () => Promise.reject(new Error("No such file.")));
  const other = { name: "other", role: "operator", accounts: null } as const;

  expect(runs.list(other)).toEqual([]);
  await expect(runs.cancel(other, id)).rejects.toMatchObject({ code: "not_found" });
  await expect
    .poll(() => runs.find({ ...other, role: "admin" }, id)?.state)
    .toEqual({ status: "failed", message: "No such file." });
  await runs.close();

  const next = runs.start(AUTHOR, "Works", async () => 7);
  await expect.poll(() => runs.find(AUTHOR, next)?.state).toEqual({ status: "done", result: 7 });
});
