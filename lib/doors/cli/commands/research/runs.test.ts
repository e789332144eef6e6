// @module-tag slow
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { RunCard } from "@/lib/features/research/runs/card";
import type { ResearchRun } from "@/lib/features/research/runs/run";
import { openScratch } from "@/testing/doors/scratch";
import { ALWAYS_LONG, csvOf, risingBars } from "@/testing/support/research-runs";

test("a backtest counts in the next evolution, whose card matches a log that verifies", async () => {
  const { file, json, run, dir } = openScratch();
  const bars = file("UP.csv", csvOf(risingBars()));
  const backtest = await run("research", "backtest", file("long.json", JSON.stringify(ALWAYS_LONG)), bars);
  expect(backtest.out).toContain("Trials counted on this data: 1. The holdout was left out.");

  const { id, trials } = await json<ResearchRun>(
    "research",
    "evolve",
    bars,
    "--generations",
    "2",
    "--population",
    "20",
    "--fee-bps",
    "1",
  );
  const card = await json<RunCard>("research", "card", id);
  expect(card).toMatchObject({
    evidence: "simulation",
    model: null,
    data: { symbol: "UP", bars: 2000, gaps: 0, from: "2015-01-05T00:00:00.000Z", holdoutFrom: "2015-03-04T08:00:00.000Z" },
    trials: { own: trials, counted: trials + 1, holdoutOpened: true },
    settings: { settings: { costs: { feeBps: 1 } } },
  });
  expect((await run("research", "card", id)).out).toContain(`${trials + 1} counted in the deflation`);
  expect((await run("research", "runs")).out).toMatch(/evolution +done +2\/2 .*\n.*backtest +done/);
  expect(await json("research", "cancel", id)).toEqual({ id, status: "done" });

  const exported = join(dir, "log.jsonl");
  await json("audit", "export", "--out", exported);
  expect(readFileSync(exported, "utf8")).toContain(`"result":"${card.resultHash}"`);
  expect(await json("audit", "verify", exported)).toMatchObject({ verified: true });
  expect((await run("doctor")).status).toBe(0);
});

test.each([
  [["evolve"], "Name a file of bars"],
  [["evolve", "BARS", "--generations", "many"], "generations"],
  [["evolve", "BARS", "--days", "3"], "--days: a file is used whole"],
  [["evolve", "BARS", "--model", "nobody"], "--model: expected PROVIDER/NAME"],
  [["backtest", "BARS", "BARS"], "expected a candidate in JSON"],
  [["resume", "nothing"], "There is no research run nothing"],
])("research %j is refused", async (args, message) => {
  const { file, run } = openScratch();
  const bars = file("UP.csv", "time,open,high,low,close\n");
  const { status, err } = await run("research", ...args.map((arg) => (arg === "BARS" ? bars : arg)));
  expect({ status, err }).toEqual({ status: 2, err: expect.stringContaining(message) });
});
