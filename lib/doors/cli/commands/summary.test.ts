import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";

test("the only account is summed up without being named, as text and as JSON", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000, { maxDailyLoss: 50 });
  await scratch.run("halt", "A", "--note", "Lunch\u001b[2J");
  expect(await scratch.json("summary", "--period", "week")).toMatchObject({
    subject: { kind: "account", name: "A" },
    period: { length: "week", hasEnded: false },
    equity: { closing: { equity: "1000" }, result: "0" },
    halts: { items: [{ level: "pause", by: "command line", ending: null }] },
    url: expect.stringMatching(/\/reports\?account=A&period=week&date=\d{4}-/),
  });
  const { out } = await scratch.run("summary", "A");
  expect(out).toContain("This day has not ended.");
  expect(out).toMatch(/Opening equity +1,000\.00\n/);
  expect(out).toMatch(/A +Pause +[\d: -]+, by command line: “Lunch\\u001b\[2J” +Not yet/);
});

test("what cannot be summed up is refused, with the cause", async () => {
  const scratch = openScratch();
  for (const id of ["A", "B"]) await scratch.addAccount(id, 1000);
  const refusals: [args: string[], words: string][] = [
    [[], "Name an account, or give --group"],
    [["C"], 'there is no account "C"'],
    [["--group", "fund"], 'there is no group "fund"'],
    [["A", "--group", "fund"], "not both"],
    [["A", "--date", "2026-02-30"], "date: expected a date such as"],
    [["A", "--date", "8000-01-01"], "has not begun"],
  ];
  for (const [args, words] of refusals)
    expect(await scratch.run("summary", ...args)).toMatchObject({ status: 2, err: expect.stringContaining(words) });
});
