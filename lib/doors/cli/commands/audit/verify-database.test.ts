import { expect, test } from "vitest";
import { readConfig } from "@/lib/doors/runtime/config";
import { openScratch } from "@/testing/doors/scratch";
import { openForTest } from "@/testing/support/database";
import { rebuildLog, tamper } from "@/testing/support/edited-log";

test("with no arguments, audit verify catches a log that was rebuilt and stripped of its checkpoints", async () => {
  const scratch = openScratch();
  await scratch.addAccount("a", 1000);
  await scratch.json("audit", "checkpoint");
  const { checked, notProved } = await scratch.json("audit", "verify");
  expect(notProved.join()).toContain("the key's holder");

  const db = await openForTest(readConfig(scratch.env).databaseLocation);
  await rebuildLog(db, ([first, ...rest]) => [{ ...first, body: { ...first.body, by: "another" } }, ...rest]);
  await tamper(db, "DELETE FROM audit_checkpoints");
  const { status, out } = await scratch.run("audit", "verify", "--json");
  expect(status).toBe(1);
  expect(JSON.parse(out)).toMatchObject({ verified: false, firstBreakAt: checked, break: { kind: "history_rewritten" } });
});
