import { readdirSync, readFileSync } from "node:fs";
import { sep } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { TRADING_VENUES, VENUES } from ".";
import { formSettings, keysFile } from "./common/settings";

test("no code outside a venue's folder compares an account's venue with a name", () => {
  const names = [...VENUES.map(({ name }) => name), "history"].join("|");
  const [subject, name] = ["\\b(adapter|venue)", `("(${names})"|[A-Z]+_ADAPTER)`];
  const comparison = new RegExp(`${subject} [!=]== ${name}|${name} [!=]== [\\w.?]*${subject}\\b|switch \\([\\w.?]*${subject}\\)`);
  const files = ["app", "components", "db", "lib"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => [folder, ...file.split(sep)].join("/")))
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file) && !new RegExp(`^lib/venues/(${names})/`).test(file));
  expect(files.length).toBeGreaterThan(100);
  expect(files.filter((file) => comparison.test(readFileSync(file, "utf8")))).toEqual([]);
});

test("the registry loads no adapter and no library until one is used", async () => {
  const options = { bundle: true, packages: "external", platform: "node", format: "esm", write: false, metafile: true };
  const { inputs } = (await build({ ...options, entryPoints: ["lib/venues/index.ts"] })).metafile;
  const loaded = new Set(["lib/venues/index.ts"]);
  for (const file of loaded)
    for (const { path, kind } of inputs[file]?.imports ?? []) if (kind !== "dynamic-import") loaded.add(path);
  expect(loaded).toContain("lib/venues/paper/definition.ts");
  expect(
    [...loaded].filter((file) => !/^lib\/venues\/(index|registry|common\/settings|[\w-]+\/definition)\.ts$/.test(file)),
  ).toEqual([]);
});

test("venues that share a flag agree on whether it takes a value", () => {
  const flags = TRADING_VENUES.flatMap(({ settings }) => Object.entries(settings));
  const switches = flags.filter(([, { kind }]) => kind === "switch").map(([key]) => key);
  expect(flags.filter(([key, { kind }]) => switches.includes(key) && kind !== "switch")).toEqual([]);
});

test("the form offers no file, no switch and no live choice, whatever a venue lists", () => {
  const level = { kind: "choice", choices: ["paper", "live"] };
  const settings = { envFile: keysFile("X"), live: { kind: "switch" }, level };
  expect(formSettings(settings)).toEqual({ level: { kind: "choice", choices: ["paper"] } });
  expect(formSettings({ level, envFile: { ...keysFile("X"), required: true } })).toBeNull();
});
