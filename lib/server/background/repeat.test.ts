import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { repeat } from "./repeat";

test("slow passes never overlap, a failure does not end them, and stopping waits for the last", async () => {
  let running = 0;
  let mostAtOnce = 0;
  const errors: unknown[] = [];
  const pass = async () => {
    mostAtOnce = Math.max(mostAtOnce, ++running);
    await sleep(20);
    running--;
    throw new Error("The venue is down.");
  };
  const repeating = repeat(pass, 1, (error) => errors.push(error));

  await vi.waitUntil(() => errors.length >= 3, 30_000);
  await repeating.stop();

  expect({ running, mostAtOnce }).toEqual({ running: 0, mostAtOnce: 1 });
});
