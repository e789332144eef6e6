// @module-tag slow
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "@/db/open";
import { COMMAND_LINE } from "@/lib/core/actor";
import { virtualClock } from "@/lib/core/time";
import { countDecisions } from "@/lib/features/decisions/counts/counts";
import { findDecisions } from "@/lib/features/decisions/list/find-decisions";
import { readTrace } from "@/lib/features/decisions/trace/trace";
import { fillDemo } from "@/lib/features/demo/fill";
import { openDesk } from "@/lib/features/desk";
import { temporaryPath } from "@/testing/support/database";
import { multiply } from "./scale-fill";

test("a multiplied database lists, counts and traces its copies like real decisions", { timeout: 60_000 }, async () => {
  const [template, path] = [temporaryPath(), temporaryPath()];
  const clock = virtualClock(Date.UTC(2026, 2, 6, 15));
  const desk = await openDesk({ location: ":memory:", clock, publicUrl: () => "" });
  onTestFinished(desk.close);
  await fillDemo(desk, clock, { decisions: 8, seed: 1 });
  await desk.db.all("VACUUM INTO ?", [template]);
  multiply(template, path, 20);
  const db = await openDatabase(path, { readOnly: true });
  onTestFinished(db.close);

  expect(await findDecisions(db, COMMAND_LINE, {}, 1000)).toHaveLength(160);
  for (const scope of [{}, { from: "2026-02-20T05:20:00.000Z" }, { account: "momentum-3", from: "2026-02-01T00:00:00.000Z" }]) {
    const counts = await countDecisions(db, COMMAND_LINE, { dimension: "all", ...scope });
    const listed = await findDecisions(db, COMMAND_LINE, scope, 1000);
    expect(listed.length).toBeGreaterThan(0);
    expect(counts.reduce((sum, { n }) => sum + n, 0)).toBe(listed.length);
  }
  const { id } = await db.get("SELECT id FROM decisions ORDER BY seq DESC LIMIT 1");
  expect((await readTrace(db, COMMAND_LINE, { id }))?.record.proposed.decisionId).toBe(id);
});
