import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Turns } from "./turns";

function setUp() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const turns = new Turns();
  const started = [];
  const endings = [];
  const settle = async () => {
    for (let turn = 0; turn < 3; turn++) await setImmediate();
  };
  async function ask(caller, names, isExit = false) {
    for (const name of names) {
      turns.note(caller);
      const work = () => new Promise((end) => started.push(name) && endings.push(end));
      void turns.run(caller, async () => isExit, work);
    }
    await settle();
  }
  return { turns, started, endings, ask, settle };
}
const numbers = (count) => Array.from({ length: count }, (_, index) => index);

test("a caller that is alone runs 64 requests together", async () => {
  const { turns, started, ask } = setUp();
  turns.note("other");
  vi.advanceTimersByTime(10_000);
  await ask("busy", numbers(100));
  expect(started).toEqual(numbers(64));
});

test("in company it runs two, another caller does not wait for them, and its exit is next", async () => {
  const { turns, started, endings, ask, settle } = setUp();
  turns.note("other");
  await ask("busy", numbers(100));
  await ask("other", ["order"]);
  await ask("busy", ["exit"], true);
  endings[0]();
  await settle();
  expect(started).toEqual([0, 1, "order", "exit"]);
});

test("a request that waits for a slow venue gives its place up", async () => {
  const { turns, started, ask, settle } = setUp();
  turns.note("other");
  await ask("busy", numbers(100));
  vi.advanceTimersByTime(10);
  await settle();
  expect(started).toEqual(numbers(4));
});
