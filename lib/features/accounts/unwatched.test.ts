import { expect, test } from "vitest";
import { notePass } from "@/db/background";
import { iso } from "@/lib/core/time";
import { openForTest } from "@/testing/support/database";
import { OPERATOR, openTestDesk } from "@/testing/support/desk";
import { readUnwatched } from "./unwatched";

const at = (seconds) => iso(Date.UTC(2026, 0, 5) + seconds * 1000);

async function unwatchedAfter(passes, now, db?) {
  const database = db ?? (await openTestDesk()).db;
  for (const seconds of passes) await notePass(database, at(seconds));
  return readUnwatched(database, OPERATOR, {}, at(now));
}

test("with no account there is nothing to watch", async () => {
  expect(await unwatchedAfter([0, 500], 900, await openForTest())).toBeNull();
});

test("passes up to a minute apart leave no period", async () => {
  expect(await unwatchedAfter([0, 60, 120], 180)).toEqual({ periods: [], more: false });
});

test("a longer pause is a period, and so is one that has not ended", async () => {
  expect((await unwatchedAfter([0, 3, 64, 67, 100_000], 100_061))?.periods).toEqual([
    { from: at(100_000), to: null, lengthMs: 61_000, inLastDay: true },
    { from: at(67), to: at(100_000), lengthMs: 99_933_000, inLastDay: true },
    { from: at(3), to: at(64), lengthMs: 61_000, inLastDay: false },
  ]);
});

test("a clock that was set back hides no later period", async () => {
  expect((await unwatchedAfter([9000, 0, 100], 100))?.periods).toMatchObject([{ from: at(0), to: at(100) }]);
});

test.for([
  [21, false],
  [22, true],
])("of the periods between %i lone passes, the newest 20 are listed", async ([count, more]) => {
  const passes = Array.from({ length: count }, (_, n) => n * 100);
  const found = await unwatchedAfter(passes, passes.at(-1));
  expect([found?.periods.length, found?.periods[0].to, found?.more]).toEqual([20, at(passes.at(-1)), more]);
});
