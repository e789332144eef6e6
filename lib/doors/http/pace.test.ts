import { expect, onTestFinished, test, vi } from "vitest";
import { Pace } from "./pace";

test("after its burst, work waits for the steady rate, up to the longest wait, and a rest earns the burst back", () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const pace = new Pace({ perSecond: 4, burst: 16, maxWaitMs: 3000 });
  expect([8, 8, 4, 4, 8, 8].map((amount) => pace.take(amount))).toEqual([0, 0, 1000, 2000, 3000, 3000]);
  vi.advanceTimersByTime(60_000);
  expect([16, 2].map((amount) => pace.take(amount))).toEqual([0, 500]);
});
