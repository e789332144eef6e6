import { expect, test, vi } from "vitest";
import { ChangeQueue, OVERTAKEN } from "./change-queue";

const openQueue = () => new ChangeQueue({ maxAttempts: 3, gaveUp: (key) => `${key} kept changing.` });

test("a change that is overtaken keeps its turn, and another key does not wait for it", async () => {
  const queue = openQueue();
  const attempts = [];
  const change = (key, name, lost) =>
    queue.run(key, async () => {
      attempts.push(name);
      return lost-- > 0 ? OVERTAKEN : name;
    });
  const results = Promise.all([change("A", "first", 2), change("A", "second", 0), change("B", "other", 0)]);
  await queue.idle();
  expect(attempts).toEqual(["first", "other", "first", "first", "second"]);
  expect(await results).toEqual(["first", "second", "other"]);
});

test("a change is given up after its attempts, and the next one runs", async () => {
  const queue = openQueue();
  const attempt = vi.fn(async () => OVERTAKEN);
  const [lost, next] = [queue.run("A", attempt), queue.run("A", async () => "stored")];
  await expect(lost).rejects.toMatchObject({ code: "storage_unavailable", message: "A kept changing." });
  expect(attempt).toHaveBeenCalledTimes(3);
  expect(await next).toBe("stored");
});
