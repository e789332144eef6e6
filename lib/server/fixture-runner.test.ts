import { expect, onTestFinished, test } from "vitest";
import { OPERATOR, openTestDesk } from "@/lib/gate/testing";
import { fixtureHistory } from "@/lib/queries/fixture-runs";
import { createFixtureRunner } from "./fixture-runner";

test("an analyst cannot run, a second run is refused, and a run past its time limit stores nothing", async () => {
  const { store, db, clock } = await openTestDesk();
  const runner = createFixtureRunner({ clock, publicUrl: () => "http://localhost" }, 1);
  onTestFinished(runner.close);
  await expect(runner.run(store, { ...OPERATOR, role: "analyst" }, { run: "all" })).rejects.toMatchObject({ code: "forbidden" });
  await Promise.all([
    expect(runner.run(store, OPERATOR, { run: "all" })).rejects.toThrow("passed its limit"),
    expect(runner.run(store, OPERATOR, { run: "all" })).rejects.toMatchObject({ code: "rate_limited" }),
  ]);
  expect((await fixtureHistory(db, OPERATOR, { fixtures: [] })).runs).toEqual([]);
});
