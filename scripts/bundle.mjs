import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Bundles the command line and its workers into `outdir`. Packages stay outside, so it must be inside the checkout. */
export async function writeBundle(outdir, moreEntries = {}, overrides = {}) {
  await build({
    absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
    entryPoints: {
      countersign: "lib/server/main.ts",
      "query-worker": "lib/server/workers/query-worker.ts",
      "body-worker": "lib/server/workers/body-worker.ts",
      "job-worker": "lib/server/workers/job-worker.ts",
      ...moreEntries,
    },
    outdir,
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    banner: { js: "#!/usr/bin/env node" },
    logLevel: "warning",
    ...overrides,
  });
}
