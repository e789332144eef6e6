// @module-tag slow
import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";

test("call runs an operation that is offered as a command, and no other", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);

  expect(await scratch.json("call", "listDecisions", '{"account":"A"}')).toEqual({ items: [], nextCursor: null });
  expect(await scratch.run("call", "readDecision")).toMatchObject({ status: 2, err: expect.stringContaining("id: ") });
  expect(await scratch.run("call", "takeSnapshot", '{"account":"A"}')).toMatchObject({
    status: 2,
    err: expect.stringContaining("choose one of readDecision, listDecisions"),
  });
});
