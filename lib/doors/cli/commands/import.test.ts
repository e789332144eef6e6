import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";

const CSV = `time,symbol,side,qty,price,fee,currency
2025-01-06T15:00:00Z,ACME,buy,10,100,1,USD
2025-01-06T16:00:00Z,ACME,sell,10,98,1,USD
2025-01-07T15:00:00Z,BOLT,buy,3,20,0,USD
`;

test("a dry run stores nothing, an import gives the figures, and a second adds nothing", async () => {
  const scratch = openScratch();
  const args = ["import", scratch.file("fills.csv", CSV), "--account", "mine"];
  expect((await scratch.run(...args, "--dry-run")).out).toContain("would have 1 closed trade, 1 new");
  const figures = { account: "mine", fills: 3, trades: 1, net: { USD: "-22" }, open: { BOLT: "3" } };
  expect(await scratch.json(...args)).toMatchObject({ ...figures, newFills: 3 });
  expect(await scratch.json(...args)).toMatchObject({ ...figures, newFills: 0 });
  expect(await scratch.json("doctor")).toMatchObject({ ok: true });
});

test("one bad row is named by its line, and none of the file is stored", async () => {
  const scratch = openScratch();
  const bad = await scratch.run("import", scratch.file("bad.csv", CSV.replace("buy,3", "buy,three")), "--account", "mine");
  expect(bad).toMatchObject({ status: 2, err: expect.stringContaining("line 4") });
  expect(await scratch.json("import", scratch.file("fills.csv", CSV), "--account", "mine")).toMatchObject({ newFills: 3 });
});
