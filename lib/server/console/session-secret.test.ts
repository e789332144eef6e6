import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadSessionSecret } from "./session-secret";

function dataDir() {
  const dir = mkdtempSync(join(tmpdir(), "countersign-secret-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

test("servers that start together agree on one secret, which only its owner can read", async () => {
  const dir = dataDir();
  const secrets = await Promise.all(Array.from({ length: 20 }, () => loadSessionSecret(dir)));

  expect(new Set(secrets).size).toBe(1);
  expect(readdirSync(dir)).toEqual(["session.secret"]);
  expect(statSync(join(dir, "session.secret")).mode & 0o777).toBe(0o600);
});

test("an emptied secret file is refused rather than used", async () => {
  const dir = dataDir();
  writeFileSync(join(dir, "session.secret"), "\n");
  await expect(loadSessionSecret(dir)).rejects.toThrow("session.secret is damaged");
});
