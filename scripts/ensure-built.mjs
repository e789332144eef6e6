// Runs before anything is installed, so it imports no package at the top.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SOURCES = ["app", "clients", "components", "db", "lib", "public", "scripts"];
const SETTINGS = ["package.json", "package-lock.json", "next.config.ts", "postcss.config.mjs", "tsconfig.json"];
const BUILD_STAMP = "dist/.sources";

const inRoot = (path) => join(ROOT, path);
const readIfThere = (path) => (existsSync(inRoot(path)) ? readFileSync(inRoot(path), "utf8") : null);

/** Output goes to standard error, so that standard output stays the command's own. */
function run(command, args, options = {}) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", COUNTERSIGN_NEXT_DIR: "" };
  const { status, error } = spawnSync(command, args, { cwd: ROOT, stdio: ["ignore", 2, 2], env, ...options });
  if (status === 0) return;
  console.error(`\`${command} ${args.join(" ")}\` failed${error ? `: ${error.message}` : "."}`);
  process.exit(status ?? 1);
}

/** Whether every package that the lockfile requires is there, at its version. */
function isInstalled() {
  const lockfile = readIfThere("package-lock.json");
  if (lockfile === null) return existsSync(inRoot("node_modules"));
  return Object.entries(JSON.parse(lockfile).packages)
    .filter(([path, locked]) => path !== "" && !locked.optional)
    .every(([path, locked]) => JSON.parse(readIfThere(`${path}/package.json`) ?? "{}").version === locked.version);
}

function hashOfSources() {
  const files = SOURCES.filter((dir) => existsSync(inRoot(dir)))
    .flatMap((dir) => readdirSync(inRoot(dir), { recursive: true }).map((name) => join(dir, name)))
    .filter((path) => !/\.test\.tsx?$/.test(path) && statSync(inRoot(path)).isFile());
  const hash = createHash("sha256");
  for (const path of [...SETTINGS, ...files.sort()]) hash.update(`${path}\0${readIfThere(path)}\0`);
  return hash.digest("hex");
}

async function bundleCommandLine() {
  const { writeBundle } = await import("./bundle.mjs");
  rmSync(inRoot("dist"), { recursive: true, force: true });
  // The browser tests call `run-cli` in their own process.
  await writeBundle(inRoot("dist"), { "run-cli": "lib/doors/cli/run.ts" });
  chmodSync(inRoot("dist/countersign.js"), 0o755);
}

const HASH_SUFFIX = /-[0-9a-f]{16}$/;

const packagesIn = (dir) =>
  readdirSync(dir).flatMap((name) =>
    name.startsWith("@") ? readdirSync(join(dir, name)).map((inner) => `${name}/${inner}`) : name,
  );

/** Turbopack reaches external packages through symlinks with hashed names, which `npm pack` drops. */
function restoreExternalNames(nextDir) {
  const links = join(nextDir, "node_modules");
  if (!existsSync(links)) return;
  const hashedNames = packagesIn(links).filter((name) => HASH_SUFFIX.test(name));
  for (const name of readdirSync(join(nextDir, "server"), { recursive: true })) {
    if (!name.endsWith(".js")) continue;
    const file = join(nextDir, "server", name);
    const code = readFileSync(file, "utf8");
    const restored = hashedNames.reduce((text, hashed) => text.replaceAll(hashed, hashed.replace(HASH_SUFFIX, "")), code);
    if (restored !== code) writeFileSync(file, restored);
  }
}

export function ensureInstalled() {
  // As `prepare` this runs inside an install, which must not be started again.
  if (process.env.npm_lifecycle_event === "prepare" || isInstalled()) return;
  console.error("Installing packages…");
  run("npm", ["ci", "--include=dev", "--ignore-scripts"], { shell: process.platform === "win32" });
}

/** Installs and builds whatever is missing or out of date. */
export async function ensureBuilt({ force = false } = {}) {
  ensureInstalled();
  const sources = hashOfSources();
  if (!force && readIfThere(BUILD_STAMP) === sources && existsSync(inRoot(".next/BUILD_ID"))) return;
  console.error("Building Countersign…");
  await bundleCommandLine();
  run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "clients/typescript/tsconfig.build.json"]);
  run(process.execPath, ["node_modules/next/dist/bin/next", "build"]);
  restoreExternalNames(inRoot(".next"));
  writeFileSync(inRoot(BUILD_STAMP), sources);
}
