import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";
import { activitiesFile, alpacaFill } from "@/testing/support/history-files";

const MANDATE = ["--mandate", "examples/mandate.yaml"];

test("prints the counts, what was not judged, and where to read the decisions", async () => {
  const scratch = openScratch();
  const { status, out } = await scratch.run("replay", "examples/history.json", ...MANDATE);
  expect(status).toBe(0);
  expect(out).toContain("Replayed 12 orders (14 fills) in the account replay-1.");
  expect(out).toMatch(/^rejected +3$/m);
  expect(out).toMatch(/^daily_loss +1 +the daily loss limit was passed$/m);
  expect(out).toMatch(/^stop_required +a history shows no stops$/m);
  expect(out).toContain("http://127.0.0.1:4400/decisions?account=replay-1");
  expect((await scratch.run("doctor")).status).toBe(0);
});

test("a fault in the last fill stores nothing", async () => {
  const scratch = openScratch();
  const damaged = activitiesFile([alpacaFill("1", "15:00:00"), alpacaFill("2", "15:01:00", { qty: "-3" })]);
  const result = await scratch.run("replay", scratch.file("fills.json", String(damaged)), ...MANDATE);
  expect(result).toMatchObject({ status: 2, err: expect.stringContaining("fills.json, line 3: qty:") });
  expect(existsSync(join(scratch.dir, "data"))).toBe(false);
});
