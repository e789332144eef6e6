import { expect, test } from "vitest";
import { virtualClock } from "@/lib/core/time";
import { createBudget } from "./budget";

test("forwarded readings count, and stop at the reserve even during an exit", () => {
  const clock = virtualClock(0);
  const budget = createBudget(clock);
  for (let count = 0; count < 129; count++) budget.spend();
  clock.advanceMs(20_000);
  expect(budget.admitForwarded("reading")).toBe(0);
  expect(budget.hasRoomFor("entry")).toBe(false);
  budget.noteExit();
  expect(budget.admitForwarded("reading")).toBe(40_000);
  expect(Array.from({ length: 11 }, () => budget.admitForwarded("exit"))).toEqual([...Array(10).fill(0), 40_000]);
  clock.advanceMs(40_000);
  expect(budget.admitForwarded("reading")).toBe(0);
});

test("when other programs have spent the allowance, the wait is until Alpaca's reset", () => {
  const budget = createBudget(virtualClock(0));
  budget.hear(new Headers({ "x-ratelimit-remaining": "70", "x-ratelimit-reset": "25" }));
  expect(budget.admitForwarded("reading")).toBe(25_000);
});

test("what was spent while the clock was ahead holds nothing up once it is set back", () => {
  const monthMs = 30 * 86_400_000;
  const clock = virtualClock(monthMs);
  const budget = createBudget(clock);
  for (let count = 0; count < 200; count++) budget.spend();
  budget.hear(new Headers({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${monthMs / 1000 + 25}` }));
  budget.noteExit();
  clock.setMs(0);
  expect([budget.hasRoomFor("poll"), budget.pollPauseMs(), budget.admitForwarded("reading")]).toEqual([true, 5000, 0]);
});
