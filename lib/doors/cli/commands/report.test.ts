import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";

const FILLS = `Time,Symbol,Side,Quantity,Price,Currency
2026-01-05T10:00:00Z,ACME,buy,10,20,USD
2026-01-05T11:00:00Z,ACME,sell,10,18.5,USD
2026-01-06T10:00:00Z,BOLT,buy,1,100,EUR
2026-01-06T11:00:00Z,BOLT,sell,1,104,EUR
`;

test("the only history is reported without being named, a currency at a time, and too few trades says so", async () => {
  const scratch = openScratch();
  await scratch.addAccount("idle", 100);
  await scratch.json("import", scratch.file("fills.csv", FILLS), "--account", "mine");

  expect(await scratch.json("report")).toMatchObject({
    account: "mine",
    reports: [
      { currency: "EUR", trades: 1, net: "4", worstTrades: [] },
      { currency: "USD", trades: 1, net: "-15", worstSymbols: [{ symbol: "ACME" }], suggestion: null },
    ],
  });
  const { out } = await scratch.run("report", "--account", "mine", "--currency", "USD");
  expect(out).toMatch(/ACME +1 +-15\.00 USD/);
  expect(out).toContain("Too few trades to tell");
  expect(out).not.toContain("EUR");
  expect(await scratch.run("report", "idle")).toMatchObject({ status: 0, out: "idle has no closed trade yet.\n" });
});

test("an account or a currency that cannot be told is refused, with what there is to choose from", async () => {
  const scratch = openScratch();
  const refused = (words: string) => ({ status: 2, err: expect.stringContaining(words) });
  expect(await scratch.run("report")).toMatchObject(refused("countersign import FILE"));

  for (const account of ["a", "b"]) await scratch.json("import", scratch.file("fills.csv", FILLS), "--account", account);
  expect(await scratch.run("report")).toMatchObject(refused("Name one: a, b."));
  expect(await scratch.run("report", "c")).toMatchObject(refused('no account "c"'));
  expect(await scratch.run("report", "a", "--currency", "JPY")).toMatchObject(refused("EUR, USD"));
});
