import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { PublishTarget } from "@/lib/features/audit/publish/targets";
import { verifyCheckpoint, verifyEndorsement } from "@/lib/features/audit/signing/checkpoint";
import { openScratch } from "@/testing/doors/scratch";

test("the printed key verifies the printed checkpoint and the key that follows it", async () => {
  const { run, dir, env } = openScratch();
  env.COUNTERSIGN_SIGNING_KEY_FILE = join(dir, "keys", "audit.pem");
  const { out: key } = await run("audit", "key");
  expect(verifyCheckpoint(JSON.parse((await run("audit", "checkpoint")).out), key)).toBe(true);
  expect(verifyEndorsement(JSON.parse((await run("audit", "rotate", "--json")).out), key)).toBe(true);
  expect(readdirSync(join(dir, "keys"))).toEqual(["audit.pem"]);
  expect(existsSync(join(dir, "data", "signing.key"))).toBe(false);
  expect((await run("doctor")).status).toBe(0);
});

test("publishing to a folder fails while it is away, and then catches up", async () => {
  const { run, json, dir, addKey } = openScratch();
  const folder = join(dir, "share");
  expect((await run("audit", "publish")).status).toBe(2);
  const { targets } = await json<{ targets: PublishTarget[] }>("audit", "publish", folder);
  const published = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0] ?? ""), "utf8"));
  expect(verifyCheckpoint(published, (await run("audit", "key")).out)).toBe(true);

  rmSync(folder, { recursive: true });
  await addKey("analyst");
  expect(await run("audit", "publish")).toMatchObject({ status: 1, out: expect.stringContaining("1 waiting (Could not write") });
  mkdirSync(folder);
  expect(await run("audit", "publish")).toMatchObject({ status: 0, out: expect.stringContaining("up to date") });
  expect(readdirSync(folder)).toHaveLength(1);
  expect(await json("audit", "publish", "--remove", targets[0]?.id ?? "")).toEqual({ targets: [] });
});
