import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "..");
const FOLDERS = ["app", "bench", "clients", "components", "e2e", "lib", "scripts", "testing"];
/** These forge a log on purpose. */
const FORGERS = ["bench/scale-fill.ts", "testing/support/edited-log.ts"];
const IN_SQL = /\b(FROM|JOIN|INTO|UPDATE|TABLE)\s+["`]?(\w+\.)?events\b/;
const FROM_SCHEMA = /\{[^}]*\bevents\b[^}]*\} from "[^"]*db\/schema|\bschema\.events\b/;

test("no source file outside db/ names the events table", () => {
  const sources = FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => posix.join(folder, ...name.split(sep))),
  ).filter((path) => /(?<!\.test|\.spec)\.(tsx?|mjs)$/.test(path));
  const naming = sources.filter((path) =>
    [IN_SQL, FROM_SCHEMA].some((pattern) => pattern.test(readFileSync(join(root, path), "utf8"))),
  );
  expect(naming.sort()).toEqual(FORGERS);
});
