// @module-tag slow
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { temporaryPath } from "@/testing/support/database";
import { OPERATOR } from "@/testing/support/desk";
import { ALWAYS_LONG, fileOf, risingBars } from "@/testing/support/research-runs";
import { createResearchRuns } from "./research-runs";
import { readRun } from "./runs/read-runs";

async function openResearch() {
  const runtime = await openRuntime(readConfig({ COUNTERSIGN_DATA: dirname(temporaryPath()) }));
  const research = createResearchRuns(runtime);
  onTestFinished(async () => {
    await research.close();
    await runtime.close();
  });
  return { research, read: (id: string) => readRun(runtime.desk.db, OPERATOR, { id, nowMs: Date.now() }) };
}

const bars = fileOf(risingBars());

test("a run is cancelled, resumed, interrupted by the server's stop, and resumed to its end", async () => {
  const { research, read } = await openResearch();
  const request = { bars, settings: { generations: 50, populationSize: 60 } };
  const id = await research.start(OPERATOR, { kind: "evolution", request });
  await research.cancel(OPERATOR, id);
  expect(await read(id)).toMatchObject({ status: "cancelled", result: null });

  await research.resume(OPERATOR, id);
  await research.close();
  expect(await read(id)).toMatchObject({ status: "interrupted", summary: "The server stopped." });

  await research.ended(await research.resume(OPERATOR, id));
  expect(await read(id)).toMatchObject({ status: "done", progress: { done: 50, total: 50 } });
}, 60_000);

test("bad requests are refused with their cause, and so is a third run at once", async () => {
  const { research } = await openResearch();
  const order = { kind: "backtest", request: { bars, candidate: { ...ALWAYS_LONG, exit_condition: {} } } } as const;
  const answers = await Promise.all([1, 2, 3].map(() => research.start(OPERATOR, order).catch((error) => error)));
  expect(answers.map(({ code }) => code)).toEqual(["invalid_input", "invalid_input", "rate_limited"]);
  expect(answers[0].message).toContain("give at least one way to exit");
}, 60_000);
