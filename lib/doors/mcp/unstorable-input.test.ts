// @module-tag slow
import { expect, test } from "vitest";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { openScratch } from "@/testing/doors/scratch";
import { storingCalls } from "@/testing/doors/storing-calls";
import { TOOLS } from "./tools";

/** What has no canonical JSON form, as text and inside text that is read as JSON. */
const UNSTORABLE = ["a\ud800", '{"a":"\\ud800"}', '{"\\ud800":1}', '{"a":1e999}', `{"a":${"[".repeat(900)}${"]".repeat(900)}}`];

test("whatever a field holds, it is stored or refused as bad input, and never fails in the writer", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  const { origin } = await serveHere(scratch.env);
  const { call } = await connectHttp(`${origin}/mcp`, await scratch.addKey("agent", "A"));
  const { id: snapshotId } = await call("snapshot");
  const failures = [];
  let calls = 0;
  for (const { name, input } of TOOLS.filter(({ name }) => name in storingCalls("", ""))) {
    // Each research run starts a process.
    const values = name === "validate_strategy" ? UNSTORABLE.slice(0, 1) : UNSTORABLE;
    for (const field of Object.keys(input.properties)) {
      for (const value of values) {
        const { error } = await call(name, { ...storingCalls(snapshotId, `call-${++calls}`)[name], [field]: value });
        if (error?.code === "internal_error" || /surrogate is not allowed/.test(error?.message))
          failures.push([name, field, value.slice(0, 20)]);
      }
    }
  }
  expect(failures).toEqual([]);
  expect(calls).toBeGreaterThan(200);
});
