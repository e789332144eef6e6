import { expect, test } from "vitest";
import { outcomesSchema } from "@/lib/core/messages/outcomes";
import { clientOf } from "@/testing/doors/api-client";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";

test("a recall of outcomes says when there are none, and names a field that it cannot use", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000, {});
  const { origin } = await serveApi(scratch.env);
  const agent = clientOf(origin, await scratch.addKey("agent", "A"));
  const recall = (fields) => agent.post("/outcome-recalls", { account: "A", symbol: "X", ...fields });

  const { body } = await recall({ order: "losses_first" });
  expect(outcomesSchema.parse(body)).toMatchObject({ status: "no_eligible_memory", order: "losses_first", memories: [] });
  expect(await recall({ context: { atrD1: -1 } })).toMatchObject({
    status: 400,
    body: { error: { message: expect.stringContaining("context.atrD1") } },
  });
  expect(await recall({ account: "B" })).toMatchObject({ status: 403 });
});
