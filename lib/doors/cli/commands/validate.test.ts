import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";
import { normalReturns } from "@/testing/support/returns";

test("the same returns pass as one trial, and fail as the best of a million", async () => {
  const scratch = openScratch();
  const file = scratch.file("returns.csv", normalReturns(1, 600, 0.002).join("\n"));

  const alone = await scratch.run("validate", file);
  const searched = await scratch.run("validate", file, "--trials", "1000000", "--json");

  expect(alone).toMatchObject({ status: 0, out: expect.stringContaining("PASS: annual Sharpe ratio") });
  expect(searched.status).toBe(1);
  expect(JSON.parse(searched.out)).toMatchObject({ verdict: "FAIL", trials: 1_000_000, stats: { observations: 600 } });
  expect(await scratch.run("validate", file, "--trials", "many")).toMatchObject({
    status: 2,
    err: expect.stringContaining("trials"),
  });
}, 30_000);

test("an account is judged on its closed trades, day by day", async () => {
  const scratch = openScratch();
  const fills = [
    "time,symbol,side,qty,price,fee",
    "2026-01-05T10:00:00Z,X,buy,10,10,1",
    "2026-01-05T11:00:00Z,X,sell,10,12,1",
    "2026-01-07T10:00:00Z,X,buy,10,10,0",
    "2026-01-08T10:00:00Z,X,sell,10,9,0",
  ];
  await scratch.json("import", scratch.file("fills.csv", fills.join("\n")), "--account", "A", "--currency", "USD");

  const { out } = await scratch.run("validate", "--account", "A", "--json");

  expect(JSON.parse(out)).toMatchObject({
    verdict: "CAUTION",
    unit: "money",
    stats: { observations: 4, total: 8, maxDrawdown: 10 },
  });
  expect((await scratch.run("validate", "--account", "B")).err).toContain('no account "B"');
}, 30_000);
