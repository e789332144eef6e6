import { expect, test } from "vitest";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { openScratch } from "@/testing/doors/scratch";

test("audit completeness passes, then lists an outside trade and exits with 1", async () => {
  const scratch = openScratch();
  await scratch.addAccount("a", 1000);
  expect(await scratch.json("audit", "completeness")).toMatchObject({ complete: true, accounts: [{ account: "a", gaps: [] }] });

  const runtime = await openRuntime(readConfig(scratch.env), scratch.env);
  await runtime.desk.paper.fill("a", { symbol: "X", side: "buy", qty: "3", price: "10" });
  await runtime.close();
  const { status, out } = await scratch.run("audit", "completeness", "a", "--from", "2020-01-01");
  expect(status).toBe(1);
  expect(out).toContain("Traded without a decision: buy 3 X at 10");

  for (const [args, words] of [
    [["a", "--from", "yesterday"], "from: expected a day"],
    [["a", "--from", "9999-01-01"], "in the future"],
    [["b"], 'no account "b"'],
  ]) {
    expect(await scratch.run("audit", "completeness", ...args)).toMatchObject({ status: 2, err: expect.stringContaining(words) });
  }
});
