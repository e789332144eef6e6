import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { clientConfig } from "./client-config";

test("a shell reads the line back as the same words, whatever the paths hold", () => {
  const dataDir = "/data/it's $HOME; `x`";
  const { claudeCommand } = clientConfig({
    door: "proxy",
    account: "a",
    entry: "/my apps/c.js",
    node: "/n",
    target: { dataDir },
  });
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${claudeCommand}`], { encoding: "utf8" })
    .trimEnd()
    .split("\n");
  expect(words.slice(3)).toEqual([
    "alpaca",
    "--env",
    `COUNTERSIGN_DATA=${dataDir}`,
    "--",
    "/n",
    "/my apps/c.js",
    "proxy",
    "--account",
    "a",
  ]);
});
