// @module-tag slow
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { openScratch } from "@/testing/doors/scratch";
import { normalReturns } from "@/testing/support/returns";

test("an agent validates text or a shared file, and reaches no other file or account", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 100);
  await scratch.addAccount("B", 100);
  const content = normalReturns(1, 600, 0.002).join("\n");
  const folder = join(scratch.dir, "data", "strategies");
  mkdirSync(folder);
  scratch.file("data/strategies/shared.csv", content);
  const outside = scratch.file("private.csv", content);
  symlinkSync(outside, join(folder, "link.csv"));
  const server = await serveHere(scratch.env);
  const { call } = await connectHttp(`${server.origin}/mcp`, await scratch.addKey("agent", "A"));

  expect(await call("validate_strategy", { content, format: "returns" })).toMatchObject({
    verdict: "PASS",
    tests: {
      dsr: { trials: 1, dsr: expect.closeTo(1, 2) },
      walk_forward: { verdict: "PASS" },
      cpcv: { overfit_probability: null },
    },
  });
  expect(await call("validate_strategy", { file_path: "shared.csv", num_strategies: 1e6 })).toMatchObject({ verdict: "FAIL" });
  const missing = await call("validate_strategy", { file_path: "missing.csv" });
  expect(missing).toMatchObject({ error: { code: "not_found" } });
  for (const file_path of [outside, "../../private.csv", "link.csv", ".", "a\0b"])
    expect(await call("validate_strategy", { file_path })).toEqual(missing);
  expect(await call("validate_strategy", { format: "trades", account: "B" })).toMatchObject({ error: { code: "not_found" } });
}, 90_000);
