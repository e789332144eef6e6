// Installs the package outside the checkout, as a user would, and uses it there.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { run } from "./package-check/run.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Each gives what a user would pass to `npm install`. */
const SOURCES = {
  tarball(scratch) {
    const name = run("npm", ["pack", "--silent", "--pack-destination", scratch], ROOT).trim().split("\n").at(-1);
    const tarball = join(scratch, name);
    console.log(`  ${name}: ${(statSync(tarball).size / 1e6).toFixed(1)} MB`);
    return tarball;
  },
  git: () => `git+${pathToFileURL(ROOT)}#${run("git", ["rev-parse", "HEAD"], ROOT).trim()}`,
};

function check(source) {
  const scratch = mkdtempSync(join(tmpdir(), "countersign-package-"));
  const project = join(scratch, "project");
  try {
    console.log(`From ${source}:`);
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '{"private": true}');
    const spec = SOURCES[source](scratch);
    const startedMs = Date.now();
    run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", spec], project);
    console.log(`  installed in ${Math.round((Date.now() - startedMs) / 1000)} s`);
    // Copied, so that their imports resolve in the project and never in the checkout.
    for (const file of ["use.mjs", "run.mjs"]) copyFileSync(join(ROOT, "scripts/package-check", file), join(project, file));
    run(process.execPath, ["use.mjs"], project, { stdio: "inherit" });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SOURCES);
if (!chosen.every((source) => Object.hasOwn(SOURCES, source))) {
  console.error("Usage: npm run check:package -- [tarball] [git]");
  process.exit(2);
}
for (const source of chosen) check(source);
