import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

export interface Server {
  origin: string;
  stop(): Promise<void>;
}

/** Bundles as the package is bundled, into a folder from which its dependencies resolve. Gives that folder. */
export async function bundleServers(): Promise<string> {
  mkdirSync("node_modules/.cache", { recursive: true });
  const outdir = mkdtempSync("node_modules/.cache/countersign-bench-");
  writeFileSync(join(outdir, "package.json"), JSON.stringify({ type: "module" }));
  await build({
    entryPoints: {
      floor: "bench/speed/floor-server.ts",
      gate: "bench/speed/gate-server.ts",
      "query-worker": "lib/server/workers/query-worker.ts",
      "job-worker": "lib/server/workers/job-worker.ts",
    },
    outdir,
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    logLevel: "warning",
  });
  return outdir;
}

/** The server inherits no setting, so it can reach no broker and no database but the one in `dataDir`. */
export async function launch(bundle: string, name: "floor" | "gate", dataDir: string, profileDir?: string): Promise<Server> {
  const child = fork(join(bundle, `${name}.js`), {
    execArgv: profileDir ? ["--cpu-prof", `--cpu-prof-dir=${profileDir}`] : [],
    env: { NODE_ENV: "production", COUNTERSIGN_DATA: dataDir, COUNTERSIGN_RATE_LIMIT: "1000000", COUNTERSIGN_LOG_LEVEL: "warn" },
  });
  const exited = once(child, "exit");
  const [origin] = await Promise.race([once(child, "message"), exited]);
  if (typeof origin !== "string") throw new Error(`The ${name} server ended before it listened.`);
  return {
    origin,
    async stop() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}
