import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";

const trip = (day: string, qty: number, exit: number) =>
  `${day}T01:00:00Z,ACME,buy,${qty},20,USD\n${day}T02:00:00Z,ACME,sell,${qty},${exit},USD\n`;
const FILLS = [
  "Time,Symbol,Side,Quantity,Price,Currency\n",
  ...[1, 2, 3, 4, 5, 6].map((day) => trip(`2026-02-0${day}`, 10, 21)),
  ...[2, 3, 4, 5, 6].map((day) => trip(`2026-03-0${day}`, 30, 19)),
].join("");

async function imported() {
  const scratch = openScratch();
  await scratch.json("import", scratch.file("fills.csv", FILLS), "--account", "mine");
  return scratch;
}

test("the latest week of an imported history shows its drift, decay and mistakes", async () => {
  const { out } = await (await imported()).run("reflect");
  expect(out).toContain("2026-03-02 to 2026-03-08 UTC");
  expect(out).toMatch(/Size +Rose +600\.00 USD \(5 trades\) +200\.00 USD \(6 trades\)/);
  expect(out).toMatch(/No strategy named +Decayed +-150\.00 USD/);
  expect(out).toContain("Mistakes: 3 trades, -90.00 USD");
});

test("a date and a time zone choose the period, and an empty one names a day with trades", async () => {
  const scratch = await imported();
  expect(
    await scratch.json("reflect", "mine", "--period", "monthly", "--date", "2026-02-20", "--timezone", "America/New_York"),
  ).toMatchObject({
    reflections: [{ period: { trades: 5, net: "50" }, baseline: { trades: 1 } }],
    earlier: "2026-01-31",
    later: "2026-03-01",
  });
  expect((await scratch.run("reflect", "--period", "daily", "--date", "2026-02-20")).out).toContain("give --date 2026-02-06");
});

test.each([
  ["period", "yearly"],
  ["date", "2026-02-30"],
  ["date", "9999-12-31"],
  ["timezone", "Mars/Olympus"],
])("--%s %s is refused by name", async (flag, value) => {
  expect(await openScratch().run("reflect", `--${flag}`, value)).toMatchObject({
    status: 2,
    err: expect.stringContaining(`${flag}: `),
  });
});
