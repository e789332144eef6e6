import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { inventedHistory } from "@/lib/features/demo/invented-history";
import { importHistory } from "@/lib/features/history/import/import-history";
import { openTestDesk } from "@/testing/support/desk";
import { readRecentLayers, readRecentMood } from "./read-layers";

test("the mood that a recall reads is that of the affective layer, after every trade", async () => {
  const { db, gate, clock } = await openTestDesk();
  await importHistory(gate, COMMAND_LINE, { account: "trader", history: inventedHistory(clock.nowMs()) });
  const moments = await db.all<{ to: string }>('SELECT closed_at AS "to" FROM trades');
  const streaks = new Set();
  for (const { to } of moments) {
    const { drawdown, consecutiveLosses } = (await readRecentLayers(db, { account: "trader", to })).affective;
    expect(await readRecentMood(db, { account: "trader", to })).toEqual({ drawdown, consecutiveLosses });
    streaks.add(consecutiveLosses);
  }
  expect(streaks.size).toBeGreaterThan(2);
});
