// @module-tag slow
import { expect, test } from "vitest";
import { clientOf } from "@/testing/doors/api-client";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";

test("a misspelt flag is refused, so that it cannot read as nothing flagged", async () => {
  const scratch = openScratch();
  await scratch.addAccount("main", 1000, {});
  const { origin } = await serveApi(scratch.env);
  const client = clientOf(origin, await scratch.addKey("agent", "main"));

  expect((await client.get("/decisions?flag=cadence")).status).toBe(200);
  const { status, body } = await client.get("/decisions?flag=cadense");
  expect(status).toBe(400);
  expect(body.error.message).toContain("flag: expected one of used_ineligible_memory, invented_rule, cadence");
});
