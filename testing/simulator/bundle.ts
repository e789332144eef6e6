import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";
import { writeBundle } from "@/scripts/bundle.mjs";
import { makeBundleDir } from "../support/test-bundle";

type Simulator = typeof import(".");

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
    { file: "lib/core/account/activity.ts", find: /if \(booked\.has\(activityKey\(item\)\)\) continue;/, put: "" },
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
  "loss-latch": [{ file: "lib/core/account/losses.ts", find: /draft\.emit\("limit\.latched", /, put: "void (" }],
  "stop-restore": [{ file: "lib/core/account/record-read.ts", find: /restoreLegs\(draft, .*\);/, put: "" }],
  "charge-booking": [
    {
      file: "lib/core/account/activity.ts",
      find: /if \(item\.kind === "fill"\) bookOneFill/,
      put: 'if (item.kind === "charge") continue; $&',
    },
  ],
  "fee-booking": [{ file: "lib/core/account/activity.ts", find: /withOwnFeeInAsset\(item\)/, put: '{ ...$&, fee: "0" }' }],
  "leverage-limit": [
    { file: "lib/core/rules/margin.ts", find: /leverageLimit\(world, mandate\.maxLeverage\);/, put: "undefined;" },
  ],
  "send-once": [
    {
      file: "lib/venues/exchange/send.ts",
      find: /await dialect\.place\((\w+)\)/,
      put: "await dialect.place($1).catch(() => dialect.place($1))",
    },
  ],
  "order-expiry": [{ file: "lib/venues/exchange/send.ts", find: /lifetimeMs: sending\.lifetimeMs/, put: "lifetimeMs: 60_000" }],
  "entry-legs": [
    {
      file: "lib/core/account/separate-legs.ts",
      find: /draft\.emit\("instruction\.given", \{ decisionId, instruction \}\);/,
      put: "",
    },
    // It would otherwise put the missing stop in place.
    { file: "lib/core/account/stop-cover.ts", find: /if \(dueAt > now\) return/, put: "return" },
  ],
  "stray-legs": [{ file: "lib/core/account/separate-legs.ts", find: /if \(strays\.length === 0\) return;/, put: "return;" }],
  "group-guard": [{ file: "db/group-guard.ts", find: /function claimsHold\([^{]*\{/, put: "$& return true;" }],
  "group-freshness": [{ file: "db/groups.ts", find: /othersKnown: unread\.length === 0/, put: "othersKnown: true" }],
  "group-latch": [
    { file: "lib/core/groups/reading.ts", find: /\.\.\.fresh\.map\(\(\{ code, loss/, put: "...[].map(({ code, loss" },
  ],
  "group-transfers": [
    {
      file: "lib/core/groups/reading.ts",
      find: /moveBaselines\(book, dec\(equity\)\.minus\(last\.risk\.equity\)\.minus\(made\)\);/,
      put: "",
    },
  ],
  "close-once": [
    { file: "lib/core/closing/left-to-close.ts", find: /const order = closeUnderWay\(.*\);/, put: "const order = null;" },
  ],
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
  const plugins = [await patching(without ? SAFEGUARDS[without] : [])];
  const folder = await makeBundleDir();
  try {
    // In one file, which can be removed once it is loaded.
    await writeBundle(folder, {}, { entryPoints: ["testing/simulator/index.ts"], splitting: false, plugins });
    return await import(pathToFileURL(join(folder, "index.js")).href);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
