import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";

export type Simulator = typeof import(".");

interface Patch {
  file: string;
  find: RegExp;
  put: string;
}

/** How to take each safeguard out. The product has no switch for any of them. */
export const SAFEGUARDS = {
  "request-lookup": [{ file: "lib/gate/decide/propose.ts", find: /(const isFinal = .*=>)[^;]+;/, put: "$1 false;" }],
  reservation: [
    {
      file: "lib/core/account/build-world.ts",
      find: /\[\.\.\.ours, /,
      put: '[...ours.map((order) => ({ ...order, unfilledQty: "0" })), ',
    },
  ],
  "fill-identity": [
    { file: "lib/core/account/activity.ts", find: /if \(booked\.has\(item\.id\)\) continue;/, put: "" },
    // The table's key would otherwise stop the repeat.
    { file: "db/views/accounts.ts", find: /id: fill\.id, seq/, put: "id: String(seq), seq" },
  ],
  "approval-check": [
    {
      file: "lib/gate/decide/approve.ts",
      find: /await judgeForApproval\(.*\);/,
      put: '{ ...record.judged, occasion: "approval", verdict: "allowed", codes: [] };',
    },
  ],
  "loss-latch": [{ file: "lib/core/account/losses.ts", find: /draft\.emit\("limit\.latched", latch\)/, put: "void latch" }],
} satisfies Record<string, Patch[]>;

export type Safeguard = keyof typeof SAFEGUARDS;

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

async function patching(patches: readonly Patch[]): Promise<Plugin> {
  const patched = new Map<string, string>();
  for (const { file, find, put } of patches) {
    const source = await readFile(join(ROOT, file), "utf8");
    if (!find.test(source)) throw new Error(`${file} no longer has ${find}. Bring SAFEGUARDS up to date.`);
    patched.set(join(ROOT, file), source.replace(find, put));
  }
  return {
    name: "without-safeguard",
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) => (patched.has(path) ? { contents: patched.get(path), loader: "ts" } : null)),
  };
}

/** The simulator over a build of the gate, whole or with one safeguard taken out. */
export async function loadSimulator(without?: Safeguard): Promise<Simulator> {
  // Inside the checkout, where the bundle finds its packages and the migrations.
  const cache = join(ROOT, "node_modules", ".cache");
  await mkdir(cache, { recursive: true });
  const folder = await mkdtemp(join(cache, "simulator-"));
  try {
    const outfile = join(folder, "simulator.mjs");
    await build({
      absWorkingDir: ROOT,
      entryPoints: ["testing/simulator/index.ts"],
      outfile,
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      plugins: [await patching(without ? SAFEGUARDS[without] : [])],
    });
    return await import(pathToFileURL(outfile).href);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
