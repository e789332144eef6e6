// @module-tag slow
import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";

test("fills an empty data directory soundly, and only once", { timeout: 60_000 }, async () => {
  const scratch = openScratch();
  expect(await scratch.json("demo", "--decisions", "40")).toMatchObject({ decisions: 40 });
  expect((await scratch.run("doctor")).status).toBe(0);
  expect(await scratch.run("demo")).toMatchObject({ status: 2, err: expect.stringContaining("already has records") });
});

test.each(["0", "1.5", "many", "1000001"])("refuses --decisions %s", async (decisions) => {
  const result = await openScratch().run("demo", "--decisions", decisions);
  expect(result).toMatchObject({ status: 2, err: expect.stringContaining("--decisions: expected a whole number from 1 to") });
});
