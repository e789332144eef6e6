import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";
import { readConfig } from "./config";
import { announce, announcedServers } from "./presence";

test("only a running server of the same database is found, by a note that no other user can read", async () => {
  const config = readConfig(openScratch().env);
  const folder = join(config.dataDir, "servers");
  const withdraw = await announce(config, { origin: "http://here.invalid", token: "ours" });
  const note = join(folder, readdirSync(folder)[0] ?? "");
  const { pid } = spawnSync(process.execPath, ["--version"]);
  writeFileSync(join(folder, "dead.json"), JSON.stringify({ ...JSON.parse(readFileSync(note, "utf8")), pid }));
  writeFileSync(join(folder, "damaged.json"), "{");
  await announce({ ...config, databaseLocation: "libsql://db.invalid" }, { origin: "http://there.invalid", token: "other" });

  expect(await announcedServers(config)).toMatchObject([{ token: "ours" }]);
  expect(statSync(note).mode & 0o077).toBe(0);
  expect(readdirSync(folder)).not.toContain("dead.json");
  await withdraw();
  expect(await announcedServers(config)).toEqual([]);
});
