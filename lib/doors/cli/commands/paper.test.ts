// @module-tag slow
import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";

async function loggedQuotes(scratch) {
  const lines = (await scratch.run("audit", "export")).out.trim().split("\n");
  return lines.map((line) => JSON.parse(line)).filter(({ type }) => type === "quote.set");
}

test.each([[[]], [["A"]], [["A", "B"]]])("a quote is logged once with its author, with the paper accounts %j", async (ids) => {
  const scratch = openScratch();
  const mandate = scratch.file("mandate.yaml", "symbols: [X]\n");
  for (const id of ids) await scratch.json("account", "add", id, "--venue", "paper", "--cash", "100", "--mandate", mandate);

  const quote = { symbol: "X", bid: "9.5", ask: "10", step: "0.1" };
  expect(await scratch.json("paper", "quote", "X", "--bid", "9.50", "--ask", "10", "--step", "0.1")).toEqual(quote);
  expect(await loggedQuotes(scratch)).toMatchObject([{ account: null, body: { ...quote, by: "command line" } }]);
  expect((await scratch.run("doctor")).status).toBe(0);
  expect((await scratch.run("audit", "verify")).status).toBe(0);
});

test("a quote that is refused names its flag, and is not logged", async () => {
  const scratch = openScratch();
  const refusalOf = async (bid) => (await scratch.run("paper", "quote", "X", "--bid", bid, "--ask", "1")).err;
  expect(await refusalOf("2")).toContain("--bid: 2 is above the ask of 1");
  expect(await refusalOf("two")).toContain("--bid: expected a decimal number");
  await scratch.json("paper", "quote", "X", "--bid", "1", "--ask", "1");
  expect(await loggedQuotes(scratch)).toMatchObject([{ body: { bid: "1" } }]);
});
